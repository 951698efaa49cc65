// A work-group for each row, where the axis that is summed is the fastest.
//@ tuned: 1
//@ name: rows
//@ serves: kernelbind.dnn.mean.f32, kernelbind.dnn.softmax.f32
//@ needs: device.max_group_items >= 256
//@ suits: device.kind == "gpu"
//@ when: inner == 1 && extent >= 32
//@ define: ITEMS = extent >= 512 ? 256 : 32
//@ let: is_mean = matches(entry, "*.mean.*")
//@ pass: mean(input, output, extent) global(outer * ITEMS) local(ITEMS) if(is_mean)
//@ pass: softmax(input, output, extent) global(outer * ITEMS) local(ITEMS) if(!is_mean)

float reduce(local float *shared, float value, bool takes_largest) {
  const uint id = get_local_id(0);
  shared[id] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint step = ITEMS / 2; step > 0; step /= 2) {
    if (id < step)
      shared[id] =
          takes_largest ? fmax(shared[id], shared[id + step]) : shared[id] + shared[id + step];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  return shared[0];
}

kernel void mean(global const float *input, global float *output, int extent) {
  local float sums[ITEMS];
  input += get_group_id(0) * extent;
  float sum = 0;
  for (uint index = get_local_id(0); index < extent; index += ITEMS)
    sum += input[index];
  sum = reduce(sums, sum, false);
  if (get_local_id(0) == 0)
    output[get_group_id(0)] = sum / extent;
}

kernel void softmax(global const float *input, global float *output, int extent) {
  local float peaks[ITEMS], sums[ITEMS];
  input += get_group_id(0) * extent;
  output += get_group_id(0) * extent;
  float largest = -INFINITY, sum = 0;
  for (uint index = get_local_id(0); index < extent; index += ITEMS)
    largest = fmax(largest, input[index]);
  largest = reduce(peaks, largest, true);
  for (uint index = get_local_id(0); index < extent; index += ITEMS)
    sum += exp(input[index] - largest);
  sum = reduce(sums, sum, false);
  for (uint index = get_local_id(0); index < extent; index += ITEMS)
    output[index] = exp(input[index] - largest) / sum;
}
