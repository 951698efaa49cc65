kernel void waves(global float *out, float step) {
  const float x = get_global_id(0) * step;
  out[get_global_id(0)] = sin(x) * exp(-x);
}
