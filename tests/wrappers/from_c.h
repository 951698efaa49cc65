#pragma once

#include <kernelbind/kernelbind.h>

KB_BEGIN_C

/** Adds 2x, 3x and 4x to y: by position, bound and by name. */
cl_int saxpy_three_ways(size_t n, cl_mem x, cl_mem y);

cl_int saxpy_without_y(size_t n, cl_mem x);

KB_END_C
