//@ tuned: 1
//@ name: staged
//@ serves: acme.mirror.i32
//@ when: count % 2 == 0
//@ define: GAIN = gain
//@ keep: mirrored = 4 * count
//@ scratch: products = 4 * count
//@ prepare: reverse(table, mirrored, count) global(count) local(2)
//@ pass: multiply(mirrored, products) global(count) local(2)
//@ pass: add(input, products, output) global(count) local(2)
kernel void reverse(global const int *from, global int *to, int count) {
  to[get_global_id(0)] = from[count - 1 - get_global_id(0)];
}

kernel void multiply(global const int *from, global int *to) {
  to[get_global_id(0)] = GAIN * from[get_global_id(0)];
}

kernel void add(global const int *a, global const int *b, global int *sum) {
  sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}
