// The ways to launch a kernel, and what work-items do together. The parts are one source because
// each source is parsed three times.

// A program's short macros must neither break the headers, nor be lost.
#define N 7
#define T float
#include <sycl/sycl.hpp>
static_assert(N == 7 && sizeof(T) == 4);
#undef N
#undef T

#include "groups_test.hpp"
#include "ranges_test.hpp"
#include "reductions_test.hpp"
