kernel void saxpy(float a, global const float *x, global float *y) {}
