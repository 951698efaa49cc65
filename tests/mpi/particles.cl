typedef struct {
  char kind;
  float3 position;
  double mass;
} Particle;

kernel void twice(global int *values) { values[get_global_id(0)] *= 2; }

kernel void weigh(global const Particle *particles, global double *out) {
  const Particle one = particles[get_global_id(0)];
  out[get_global_id(0)] = one.kind + one.position.z + one.mass;
}
