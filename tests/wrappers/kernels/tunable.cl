#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifdef WITH_EXTRA
#include "extra.clh"
#else
#define ANSWER 7
#endif
#ifndef SOURCE
#define SOURCE global const int *
#endif
#ifndef MEMBER
#define MEMBER int
#endif
#ifndef FIRST_MODE
#define FIRST_MODE 0
#endif

typedef enum { FAST = FIRST_MODE, EXACT } Mode;

typedef struct {
  char tag;
#ifdef IN_PADDING
  char extra;
#endif
  MEMBER member;
  Mode mode;
} Settings;

kernel void constants(global COUNT *out) {
  out[0] = TILE;
  out[1] = ANSWER;
}
kernel void by_value(REAL x, global int *out) { *out = x; }
kernel void by_pointer(SOURCE in, global int *out) { *out = 1; }
kernel void by_struct(global const Settings *in, global int *out) { *out = 1; }
#ifndef WITHOUT_OPTIONAL
kernel void optional(global int *out) { *out = 1; }
#endif

#ifdef BROKEN
int broken(void) { return undeclared; }
#endif
