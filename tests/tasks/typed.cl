// Each kernel copies bytes, so that a test chooses every bit of a result.
#define COPY(name, Type)                                                                           \
  kernel void name(global const uchar *from, global Type *to) {                                    \
    ((global uchar *)to)[get_global_id(0)] = from[get_global_id(0)];                               \
  }

// The names mislead.
typedef float4 body3d;
typedef float3 position32;
typedef ushort halfword;
typedef half brief;
typedef float pair[2];
typedef enum { whole, half_full } half_level;

typedef struct {
  char tag;
  float mass;
  struct {
    float3 at;
    short count;
  } visits[2];
} Body;

typedef union {
  float s[2];
  int counts[2];
} Either;

typedef struct {
  float scale;
  int counts[];
} Open;

COPY(floats, float)
COPY(halves, half)
COPY(triples, float3)
COPY(pairs, pair)
COPY(bodies3d, body3d)
COPY(positions, position32)
COPY(halfwords, halfword)
COPY(briefs, brief)
COPY(levels, half_level)
COPY(bodies, Body)
COPY(eithers, Either)
COPY(opens, Open)
