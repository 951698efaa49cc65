#include "body.clh"

kernel void create(global Body *bodies) { bodies[get_global_id(0)].velocity = START * N; }
