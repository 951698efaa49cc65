#ifndef STEP
#define STEP 1
#endif

kernel void advance(global int *values, int times, local int *scratch) {
  scratch[get_local_id(0)] = times * STEP;
  values[get_global_id(0)] += scratch[get_local_id(0)];
}

kernel void first_pixel(read_only image2d_t image, sampler_t sampler, global int *out) {
  out[0] = read_imagei(image, sampler, (int2)(0, 0)).x;
}
