// flags: --namespace gpu

typedef enum { RED, GREEN = 4, LAST = -1 } Colour;
typedef float real;

typedef struct {
  char tag;
  float3 position;
  real weights[2][3];
  union {
    int id;
    uchar bytes[4];
  };
  struct __attribute__((packed)) {
    char first;
    long second;
  } pair;
  Colour colour;
} Particle;

kernel void advance(Particle one, global Particle *all, constant real (*rows)[4], global bool *alive,
                 global void *bytes) {}
