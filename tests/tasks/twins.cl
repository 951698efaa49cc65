kernel void clear(global T *to) { to[get_global_id(0)] = 0; }
