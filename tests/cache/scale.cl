#ifndef FACTOR
#define FACTOR 1
#endif

kernel void fill(global int *out) { out[get_global_id(0)] = FACTOR * (int)get_global_id(0); }
