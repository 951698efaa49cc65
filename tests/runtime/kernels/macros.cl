#ifdef BROKEN
#error the option broke it
#endif

#include CHOICE

typedef struct {
  COUNT count;
  float scale;
} Grid;

kernel void number(global int *out) { out[0] = VALUE + chosen(); }

kernel void real(global float *out, REAL value) { out[0] = value; }

kernel void grid(global float *out, Grid g) { out[0] = g.count * g.scale; }

#ifdef USE_IMAGE
kernel void source(global float *out, read_only image2d_t in) { out[0] = get_image_width(in); }
#else
kernel void source(global float *out, global const float *in) { out[0] = in[0]; }
#endif

#ifndef TRIM
kernel void extra(global int *out) { out[0] = 1; }
#endif

kernel void peek(global int *out, global int *in) { out[0] = in[0] STEP; }
