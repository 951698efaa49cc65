//@ tuned: 1
//@ name: pairs
//@ serves: acme.scale.*
//@ needs: device.compute_units >= 1
//@ suits: device.kind != "custom"
//@ priority: 1
//@ when: count % 2 == 0
//@ let: bytes = 4 * length(x)
//@ define: GAIN = gain
//@ options: -DSTRIDE=2
//@ scratch: products = bytes
//@ keep: doubled = 8
//@ prepare: spread(table, doubled) global(2)
//@ pass: multiply(x, products) global(half_count)
//@ pass: add(products, doubled, y) global(count) local(2) if(count > 0)
//@ sample: count = 6
kernel void spread(global const int *table, global int *doubled) {
  doubled[get_global_id(0)] = table[0];
}

kernel void multiply(global const int *x, global int *products) {
  for (size_t i = STRIDE * get_global_id(0); i < STRIDE * (get_global_id(0) + 1); ++i)
    products[i] = GAIN * x[i];
}

kernel void add(global const int *products, global const int *doubled, global int *y) {
  y[get_global_id(0)] = products[get_global_id(0)] + doubled[get_local_id(0)];
}
