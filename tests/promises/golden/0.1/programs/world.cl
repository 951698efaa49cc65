typedef enum { RESTING, MOVING = 4 } State;

typedef struct {
  uchar tag;
  float4 position;
  State state;
} Body;

/** Moves each body that is not at rest. */
kernel void advance(global Body *bodies, float4 step, Body leader) {
  global Body *body = &bodies[get_global_id(0)];
  if (body->state == MOVING)
    body->position += SPEED * step + leader.position;
}

kernel void saxpy(float a, global const float *x, global float *y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global int *values, local int *room, constant int *bias, int gain) {
  room[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = gain * room[3 - get_local_id(0)] + *bias;
}

kernel void nothing(void) {}
