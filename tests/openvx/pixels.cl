kernel void add(global const uchar *in, uchar amount, global uchar *out) {
  out[get_global_id(0)] = in[get_global_id(0)] + amount;
}

kernel void sum(global const uchar *a, global const uchar *b, global uchar *out) {
  out[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}

kernel void to_float(global const uchar *in, global float *out) {
  out[get_global_id(0)] = in[get_global_id(0)];
}
