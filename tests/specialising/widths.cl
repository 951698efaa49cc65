#ifndef IN
#define IN float
#endif
#ifndef OUT
#define OUT float
#endif
#ifndef FACTOR
#define FACTOR float
#endif
#ifndef SCRATCH
#define SCRATCH float
#endif
#ifndef SPACE
#define SPACE global
#endif
#ifndef MORE
#define MORE
#endif
typedef OUT out_type;
typedef struct {
  float x, y;
} Pair;

kernel void scale(SPACE const IN *restrict in, global out_type *out, FACTOR factor,
                  local SCRATCH *scratch, Pair shift MORE) {
  global float *to = (global float *)(out + get_global_id(0));
  for (size_t lane = 0; lane < sizeof *out / sizeof(float); ++lane)
    to[lane] = ((SPACE const float *)(in + get_global_id(0)))[lane] * *(float *)&factor + shift.y;
}

#if WIDE
kernel void count_lanes(global int4 *out) { *out = (int4)(4); }
#else
kernel void count_lanes(global int *out) { *out = 1; }
#endif

kernel void clear(global out_type *out, read_only image2d_t image, sampler_t sampler) { *out = 0; }
