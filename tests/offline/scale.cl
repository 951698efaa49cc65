#ifndef BIAS
#define BIAS 1
#endif

kernel void scale(global int *x, int factor) {
  x[get_global_id(0)] = x[get_global_id(0)] * factor + BIAS;
}
