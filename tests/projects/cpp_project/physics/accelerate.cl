#include "body.clh"
#include "factor.clh"

kernel void accelerate(global Body *bodies) { bodies[get_global_id(0)].velocity *= FACTOR; }
