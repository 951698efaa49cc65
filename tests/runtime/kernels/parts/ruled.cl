#include "rule.h"

#include "lib/twice.h"
#if __has_include("extra.h")
#include "extra.h"
#else
#define EXTRA 0
#endif
#ifdef LATE
#include "late.h"
#else
#define LATE 0
#endif

kernel void apply(value_t x, global int *out, global int *spare) {
  *out = twice(rule(x, spare)) + EXTRA + LATE;
}

kernel void line(global int *out) { *out = __LINE__; }
