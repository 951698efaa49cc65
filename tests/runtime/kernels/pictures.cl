kernel void pick(global int *out, read_only image2d_t image, sampler_t sampler) {
  out[0] = read_imagei(image, sampler, (int2)(1, 0)).x;
}

kernel void paint(write_only image2d_t image, int value) {
  write_imagei(image, (int2)(get_global_id(0), 0), (int4)(value));
}
