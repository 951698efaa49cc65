#ifndef OPTIONS_IN_C_H
#define OPTIONS_IN_C_H

#include <kernelbind/base.h>

KB_BEGIN_C

/* Adds 3 * term + 40 to the total: once directly, and once through a bound kernel. */
cl_int accumulate_twice_in_c(cl_mem total, cl_mem term);

/* Launches shapes.cl's `unbound` over 10 items in groups of 4, rounded up. */
cl_int round_up_in_c(cl_mem sizes);

KB_END_C

#endif
