kernel void one(global int *out) { out[0] = 1 * FACTOR; }
