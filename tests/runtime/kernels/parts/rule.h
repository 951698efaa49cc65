// A sample of what is made at run time.
#include "lib/twice.h"
typedef int value_t;
int rule(value_t x, global int *spare) { return x; }
