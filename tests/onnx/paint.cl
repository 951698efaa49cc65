kernel void paint(global float *image, float level) {
  const size_t at = get_global_id(0);
  image[at] = level * (at % 7) - (at / 64 % 2) * 5.0f + at / 128;
}

kernel void negate(global float *scores) { scores[get_global_id(0)] *= -1; }
