kernel void scale(global int *values, int factor) { values[get_global_id(0)] *= factor; }
