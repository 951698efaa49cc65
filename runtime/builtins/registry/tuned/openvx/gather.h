// For functions that read scattered pixels. Off a CPU, a work-item makes one pixel.
//@ name: gather
//@ let: across = width
#include "grid.h"

#if BY_ROWS
#define FOR_MY_COLUMNS(x) for (int x = 0; x < width; ++x)
#else
#define FOR_MY_COLUMNS(x) for (int x = get_global_id(0), due = x < width; due; due = 0)
#endif
