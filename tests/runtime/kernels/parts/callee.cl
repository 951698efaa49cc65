#include "lib/two.h"
int outside(void) { return TWO; }
