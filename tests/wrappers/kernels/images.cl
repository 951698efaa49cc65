#include "particle.clh"

kernel void shift(read_only image2d_t in, sampler_t edges, write_only image2d_t out) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, edges, at + (int2)(1, 0)));
}

kernel void widths(read_only image1d_t a, read_only image1d_array_t b, read_only image1d_buffer_t c,
                   read_only image2d_array_t d, read_only image3d_t e, global int *out) {
  out[0] = get_image_width(a);
  out[1] = get_image_width(b);
  out[2] = read_imagef(c, 3).w; // PoCL 3.1 cannot tell its width.
  out[3] = get_image_width(d);
  out[4] = get_image_width(e);
}

kernel void weigh(global Particle *all) { all[1].mass = all[0].velocity.z; }
