kernel void bare(global int *out) { *out = 5; }
