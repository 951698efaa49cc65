kernel void stray(global int *values) { values[values[0]] = 1; }
