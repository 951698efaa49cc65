kernel void two(global int *out) { out[0] = 2 * FACTOR; }
