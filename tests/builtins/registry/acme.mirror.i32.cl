//@ entry: 1
//@ name: acme.mirror.i32
//@ summary: output = input + gain * table, from its last element to its first
//@ range: any count
//@ require: gain != 13, "that gain is unlucky"
//@ length: input = count, table = count, output = count
//@ data: input = random(-999, 999), table = random(-999, 999)
//@ sample 2: count = 8 + repeat, gain = random(1, 9)
kernel void mirror(global const int *input, global const int *table, global int *output, int gain) {
  const size_t i = get_global_id(0);
  output[i] = input[i] + gain * table[get_global_size(0) - 1 - i];
}
