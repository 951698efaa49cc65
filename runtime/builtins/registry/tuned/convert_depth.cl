// Each work-item writes 16 bytes at once, and neighbours write neighbouring ones.
//@ tuned: 1
//@ name: vectors
//@ serves: khronos.openvx.tensor_convert_depth.u8.f32
//@ suits: device.kind == "gpu"
//@ define: STEPS = 4
//@ let: group = min(256, device.max_group_items)
//@ pass: vectors(input, output, norm, offset, long(count))
//@   global(round_up(ceil_div(count, 4 * STEPS), group)) local(group)

kernel void vectors(global const uchar *input, global float *output, float norm, float offset,
                    long count) {
  const long group = get_local_size(0), first = get_group_id(0) * STEPS * group;
  const long end = (first + STEPS * group) * 4;
  // A buffer over the host's memory need not be aligned.
  if (end <= count && (size_t)input % 4 == 0 && (size_t)output % 16 == 0) {
    uchar4 values[STEPS];
    for (int step = 0; step < STEPS; ++step)
      values[step] = ((global const uchar4 *)input)[first + step * group + get_local_id(0)];
    for (int step = 0; step < STEPS; ++step)
      ((global float4 *)output)[first + step * group + get_local_id(0)] =
          (convert_float4(values[step]) - offset) / norm;
    return;
  }
  for (long i = first * 4 + get_local_id(0); i < min(end, count); i += group)
    output[i] = (input[i] - offset) / norm;
}
