#include <factor.clh>

kernel void apply(global int *values) { values[INDEX(get_global_id(0))] *= FACTOR; }
