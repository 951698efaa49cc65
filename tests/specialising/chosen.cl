kernel void report(global int *out) {
  out[0] = FIRST;
  out[1] = SECOND;
  out[2] = THIRD;
#ifdef GONE
  out[3] = 1;
#else
  out[3] = 0;
#endif
}
