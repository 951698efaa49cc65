#include "factor.clh"

kernel void apply(int value, global int *out) { *out = value * FACTOR; }
