kernel void tick(global int *count) { ++*count; }
