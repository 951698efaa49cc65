// Keys's cubic, with which the network's training pictures were scaled.
float cubic(float distance) {
  const float x = fabs(distance);
  return x < 1 ? (1.5f * x - 2.5f) * x * x + 1 : x < 2 ? ((2.5f - 0.5f * x) * x - 4) * x + 2 : 0;
}

/// Scales the square of `side` pixels at the middle of an RGB picture to the range, and normalises
/// each colour. `image` gets a plane for each colour.
kernel void prepare(global const uchar *picture, int width, int height, float side, float3 mean,
                    float3 deviation, global float *image) {
  const int size = get_global_size(0), column = get_global_id(0), row = get_global_id(1);
  const float step = side / size;
  const float2 last = (float2)(width - 1, height - 1);
  const float2 centre = last / 2 + ((float2)(column, row) - (size - 1) / 2.0f) * step;

  // A filter that widens with the step keeps fine detail from turning into noise.
  const float spread = fmax(step, 1);
  const int2 from = convert_int2(fmax(ceil(centre - 2 * spread), 0.0f));
  const int2 to = convert_int2(fmin(floor(centre + 2 * spread), last));
  float4 sum = 0; // The three colours, and the weights.
  for (int y = from.y; y <= to.y; ++y) {
    const float down = cubic((y - centre.y) / spread);
    for (int x = from.x; x <= to.x; ++x) {
      const float3 colour = convert_float3(vload3((size_t)y * width + x, picture));
      sum += down * cubic((x - centre.x) / spread) * (float4)(colour, 1);
    }
  }

  const float3 value = (clamp(sum.xyz / (255 * sum.w), 0.0f, 1.0f) - mean) / deviation;
  image[(0 * size + row) * size + column] = value.x;
  image[(1 * size + row) * size + column] = value.y;
  image[(2 * size + row) * size + column] = value.z;
}
