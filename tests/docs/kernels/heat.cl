kernel void advance(global const float *u, global float *next) {}
