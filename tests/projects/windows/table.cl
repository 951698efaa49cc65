constant int table[100000] = {1, [99999] = 42};

kernel void look_up(global int *x) { *x = table[*x]; }
