#include "particle.clh"

typedef union {
  uint bits;
  float number;
} Word;

kernel void saxpy(float a, global const float *x, global float *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

kernel void values(char c, ushort us, int i, ulong ul, float f, float3 v, char16 wide,
                   Colour colour, Word word, Particle particle, global long *out) {
  const long seen[] = {c, us, i, ul, f * 4, v.z, wide.sf, colour, word.number, particle.mass};
  for (int k = 0; k < 10; ++k)
    out[k] = seen[k];
}

typedef struct __attribute__((aligned(32))) {
  int number;
} Aligned;

kernel void after_word(Word word, Aligned aligned, global int *out) { *out = aligned.number; }

// Its alignment is past its size, so there can be no array of it.
typedef struct {
  int number;
  char tag;
} Lone __attribute__((aligned(32)));

kernel void lone(global const Lone *in, global int *out) { *out = in->number + in->tag; }

kernel void pointers(constant int (*rows)[3], global const void *bytes, global const half *halves,
                     global bool *flags, global const size_t *sizes, global int *maybe,
                     global float2 *out) {
  flags[1] = !flags[0];
  out[0] = (float2)(rows[1][2], ((global const uchar *)bytes)[1]);
  out[1] = (float2)(vload_half(1, halves), sizes[1] + (maybe == 0));
}

kernel void reverse(global int4 *data, local int4 *tile) {
  const size_t item = get_local_id(0);
  tile[item] = data[item];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[item] = tile[get_local_size(0) - 1 - item];
}

#define FILL(type)                                                                                 \
  kernel void fill_##type(type value, global type *out) { out[get_global_id(0)] = value; }
FILL(short)
