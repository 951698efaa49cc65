kernel void scale(T factor, global T *values) { values[get_global_id(0)] *= factor; }
