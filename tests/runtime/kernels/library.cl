kernel void answer(global int *out) { out[0] = ANSWER; }
