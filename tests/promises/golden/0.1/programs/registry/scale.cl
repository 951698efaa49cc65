//@ entry: 1
//@ name: acme.scale.i32
//@ alias: acme.times.i32
//@ summary: y = gain * x + table[0]
//@ detail: Products wrap,
//@   as they do in the kernel.
//@ range: any count
//@ let: half_count = ceil_div(count, 2)
//@ require: gain != 13, "that gain is unlucky"
//@ length: x = count, y = count, table = 1
//@ in-place: y, x
//@ tolerance: absolute = 0, relative = 0
//@ usual: gain = 3
//@ data: x = random(-999, 999), table = pick(1, 2)
//@ differs: device.kind == "custom", "such a device saturates"
//@ sample: count = 1
//@ sample 2: count = 2 * random(1, 9) + repeat, gain = random(1, 9)
kernel void scale(int gain, global const int *x, global const int *table, global int *y) {
  y[get_global_id(0)] = gain * x[get_global_id(0)] + table[0];
}
