#ifndef WASTE
#define WASTE 0
#endif
#ifndef ERROR
#define ERROR 0
#endif

kernel void scale(float factor, global const float *from, global float *to) {
  const size_t i = get_global_id(0);
  // NVIDIA's compiler drops a loop over a private volatile, but not these reads.
  volatile global const float *slow = from;
  for (uint spin = 0; spin < WASTE; ++spin)
    (void)slow[i];
  to[i] = factor * from[i] * (1 + ERROR);
}

kernel void idle(float factor, global const float *from, global float *to) {}

kernel void clobber(float factor, global float *from, global float *to) {
  to[get_global_id(0)] = factor * from[get_global_id(0)];
  from[get_global_id(0)] = 0;
}

kernel void add(uint amount, global uint *total, global uint *scratch, uint junk) {
  total[get_global_id(0)] += amount;
  scratch[get_global_id(0)] = junk;
}

kernel void paint(write_only image2d_t image, float shade) {
  write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), (float4)(shade));
}

#ifndef PUT
#define PUT =
#endif
kernel void put(global float *to, int2 amount, local float *spare) {
  to[get_global_id(0)] PUT amount.x;
}

kernel void scale_within(float factor, global float *all, uint from, uint to, uint stray) {
  all[to + get_global_id(0)] = factor * all[from + get_global_id(0)];
  if (stray && get_global_id(0) == 0)
    all[from] *= 1.000001f;
}

kernel void idle_within(global float *all, int never) {
  if (never)
    *all = 0;
}

kernel void scale_and_paint(float factor, global const float *from, global float *to,
                            write_only image1d_buffer_t image) {
  to[get_global_id(0)] = factor * from[get_global_id(0)];
  write_imagef(image, 0, (float4)(0));
}

kernel void fill_bytes(global uchar *to, uchar value, uint count) {
  if (get_global_id(0) < count)
    to[get_global_id(0)] = value;
}
