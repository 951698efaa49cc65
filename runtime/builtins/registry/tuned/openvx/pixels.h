// What most users of map.h share: a unit is a pixel.
//@ name: vectors
//@ let: across = ceil_div(width, 16)
#include "grid.h"
