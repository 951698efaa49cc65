int outside(void);
kernel void call(global int *out) { *out = outside(); }
