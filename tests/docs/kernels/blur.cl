kernel void gauss(global const float *in, global float *out) {}
kernel void plain(global const float *in, global float *out, int width) {}
kernel void tiled(global const float *in, global float *out, int width) {}
