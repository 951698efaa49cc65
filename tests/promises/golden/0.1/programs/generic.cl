kernel void twice(global T *values) { values[get_global_id(0)] *= 2; }
