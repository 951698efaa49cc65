//@ tuned: 1
//@ name: packed
//@ serves: test.weigh
//@ keep: doubled = 4 * count
//@ scratch: products = 4 * count
//@ prepare: pack(weights, doubled) global(count)
//@ pass: multiply(doubled, x, products) global(count)
//@ pass: halve(products, y) global(count)
kernel void pack(global const float *weights, global float *doubled) {
  doubled[get_global_id(0)] = 2 * weights[get_global_id(0)];
}

kernel void multiply(global const float *doubled, global const float *x, global float *products) {
  products[get_global_id(0)] = doubled[get_global_id(0)] * x[get_global_id(0)];
}

kernel void halve(global const float *products, global float *y) {
  y[get_global_id(0)] = products[get_global_id(0)] / 2;
}
