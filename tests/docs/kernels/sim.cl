typedef struct {
  float4 position;
} Particle;

kernel void push(global Particle *particles) {}
