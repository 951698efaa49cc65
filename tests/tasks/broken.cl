#ifdef BREAK
#error this build is meant to fail
#endif

kernel void mark(global uint *to) { to[get_global_id(0)] = 7; }
