typedef union {
  char bytes[6];
  int whole;
} Either;

struct __attribute__((packed)) Packed {
  char tag;
  int value;
};

typedef struct Wide {
  char tag;
  float3 point;
  int last __attribute__((aligned(32)));
} Wide;

typedef enum { LOW = 3, HIGH = 9 } Level;

kernel void unpack(global int *out, Either either, global const struct Packed *packed,
                   global const Wide *wide, Level level, int2 pair) {
  out[0] = either.whole;
  out[1] = packed[1].value;
  out[2] = wide[1].last + (int)wide[1].point.z;
  out[3] = level + pair.y;
#ifdef MISLAID
  out[4] = MISLAID;
#endif
}

#ifdef OTHER_SIGNATURE
kernel void take(float value) {}
#else
kernel void take(int value) {}
#endif
