kernel void classify(global const char *window, global float *scores) {}
