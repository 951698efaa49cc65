kernel void put(global int *out, global const int *where) {
  out[where[get_global_id(0)]] = 1;
}

kernel void transpose(global int *out, int height) {
  out[get_global_id(0) * height + get_global_id(1)] = 1;
}

#ifndef GROUP
#define GROUP 3
#endif

__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void tiled(global int *out) {
  local int tile[4];
  tile[get_local_id(0)] = get_local_id(0) + get_local_id(1);
  out[get_local_id(0)] = tile[get_local_id(0)];
}

#ifndef SHIFT
#define SHIFT 0
#endif
#ifndef AT
#define AT(i) (i)
#endif

#ifdef SPREAD
#define PUT(i) out[4 * i] = 4
#else
#define PUT(i) out[2 * i] = 2
#endif

kernel void optional(global int *out, int i) {
#if defined(SECOND)
  PUT(i);
#elif MODE == 3
  out[3 * i] = 3;
#else
  out[AT(i) + SHIFT] = 1;
#endif
}

#if __has_include("factor.h")
#include "factor.h"
#else
#define FACTOR 1
#endif

kernel void scaled(global int *out, int i) { out[i] = FACTOR; }
