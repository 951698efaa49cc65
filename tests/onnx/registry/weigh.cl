//@ entry: 1
//@ name: test.weigh
//@ summary: y = weights x
//@ range: any count
//@ length: weights = count, x = count, y = count
//@ sample: count = 4
kernel void weigh(global const float *weights, global const float *x, global float *y) {
  y[get_global_id(0)] = weights[get_global_id(0)] * x[get_global_id(0)];
}
