kernel void load(global const float *in, int n) {}
kernel void store(global float *out) {}
