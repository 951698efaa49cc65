kernel void times(T a, global T *x) {}
