// The kernels that nchw.h and sgemm.h launch.
#include "tile/results.h"
#include "weights.h"

#if RESULT_PACK == 8
#define RESULT half
#else
#define RESULT float
#endif

// A work-item takes the same `count` pixels in every so many of the tile's filters.
INLINE void store_planes(local const Memory *memory, global RESULT *output, int count, uint first,
                         uint rows, uint pixels, uint image_pitch, uint filters, float alpha,
                         float beta) {
  const uint width = TILE_ROWS / count, own = item() % width, row = first + own * count;
  if (row >= rows)
    return;
  output += row / pixels * image_pitch + row % pixels;
  _Pragma("unroll 4") for (uint filter = item() / width; filter < filters; filter += ITEMS / width) {
    global RESULT *at = output + filter * pixels;
    float values[8], old[8];
    if (count == 1)
      values[0] = read_result(memory, filter, own);
    else
      read_results(values, memory, filter, own);
#if RESULT_PACK == 8
    UNROLLED for (int e = 0; e < count; ++e)
      values[e] *= alpha;
    if (beta != 0) {
      if (count == 1)
        old[0] = load(at, 0);
      else
        from_packet(old, *(global const uint4 *)at);
      UNROLLED for (int e = 0; e < count; ++e)
        values[e] += beta * old[e];
    }
    if (count == 1)
      store(at, 0, values[0]);
    else
      *(global uint4 *)at = to_packet(values);
#else
    if (count == 1)
      *at = values[0];
    else
      store_floats(at, 0, (float4)(values[0], values[1], values[2], values[3]));
#endif
  }
}

kernel __attribute__((reqd_work_group_size(ITEMS, 1, 1))) void
convolve(global const half *restrict input, global const uint4 *restrict weights,
         global RESULT *restrict output, WINDOW_PARAMETERS, uint filters, uint depth, float alpha,
         float beta) {
  local Memory memory;
  const uint2 corner = tile_corner(filters);
  const uint group = get_group_id(1), groups = get_num_groups(1), pixels = output_h * output_w;
#if IS_LEFT_TRANSPOSED
  const Left left = find_planes(input + group * filt_c * pixels, groups * filt_c * pixels, corner.y,
                                rows, pixels, filt_c);
#else
  const Left left = find_windows(input + group * filt_c, 0, 0, corner.y, WINDOW_ARGUMENTS);
#endif
  const Right right = find_right(weights + group * filters * depth, corner.x, filters, depth);
  Sums sums;
  multiply_tile(&left, &right, address_of(&memory), sums);
  share_sums(&memory, sums);
  output += (group * filters + corner.x) * pixels;
  const uint image_pitch = groups * filters * pixels;
  const uint columns = min(filters - corner.x, (uint)TILE_COLUMNS);
  if (IS_LEFT_TRANSPOSED || pixels % RESULT_PACK == 0)
    store_planes(&memory, output, RESULT_PACK, corner.y, rows, pixels, image_pitch, columns, alpha,
                 beta);
  else
    store_planes(&memory, output, 1, corner.y, rows, pixels, image_pitch, columns, alpha, beta);
}

#if !IS_LEFT_TRANSPOSED
// Moves channels last, and pads each group's to whole packets. Two neighbours write 32 bytes.
kernel void interleave(global const half *restrict source, global uint4 *restrict target,
                       uint groups, uint channels, uint area, uint count) {
  const uint id = get_global_id(0), planes = (channels + 7) / 8, pairs = (groups * planes + 1) / 2;
  const uint pixel = id / 2 % area, image = id / 2 / area / pairs;
  const uint packet = id / 2 / area % pairs * 2 + id % 2, first = packet % planes * 8;
  if (id >= count || packet >= groups * planes)
    return;
  const uint start = ((image * groups + packet / planes) * channels + first) * area + pixel;
  uint bits[8];
  UNROLLED for (int e = 0; e < 8; ++e)
    bits[e] = first + e < channels ? bits_at(source, start + e * area) : 0;
  target[(image * area + pixel) * groups * planes + packet] = join_bits(bits);
}
#endif
