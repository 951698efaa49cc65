// A 5-tap filter over each row of an image, in several styles. Edges repeat their last pixel.
// The width is a multiple of 8.

// OpenCL C 1.2 has no pointer that serves both kinds of memory.
#define DEFINE_FILTERS(space)                                                                      \
  float space##_clamped(space const float *row, int x, int width, constant float *taps) {          \
    float sum = 0;                                                                                 \
    for (int i = 0; i < 5; ++i)                                                                    \
      sum += taps[i] * row[clamp(x + i - 2, 0, width - 1)];                                        \
    return sum;                                                                                    \
  }                                                                                                \
  float space##_inner(space const float *at, constant float *taps) {                               \
    return taps[0] * at[-2] + taps[1] * at[-1] + taps[2] * at[0] + taps[3] * at[1] +               \
           taps[4] * at[2];                                                                        \
  }                                                                                                \
  void space##_eight(space const float *row, space float *out, int x, int width,                   \
                     constant float *taps) {                                                       \
    if (x == 0 || x + 8 == width) {                                                                \
      for (int i = x; i < x + 8; ++i)                                                              \
        out[i] = space##_clamped(row, i, width, taps);                                             \
      return;                                                                                      \
    }                                                                                              \
    float8 sum = 0;                                                                                \
    for (int i = 0; i < 5; ++i)                                                                    \
      sum += taps[i] * vload8(0, row + x + i - 2);                                                 \
    vstore8(sum, 0, out + x);                                                                      \
  }

DEFINE_FILTERS(global)
DEFINE_FILTERS(local)

// A work-item for each pixel.
kernel void baseline(global const float *in, global float *out, int width, constant float *taps) {
  const int x = get_global_id(0);
  const size_t row = get_global_id(1) * width;
  out[row + x] = global_clamped(in + row, x, width, taps);
}

// The same, and only the edges pay for clamping.
kernel void peeled(global const float *in, global float *out, int width, constant float *taps) {
  const int x = get_global_id(0);
  const size_t row = get_global_id(1) * width;
  if (x >= 2 && x < width - 2)
    out[row + x] = global_inner(in + row + x, taps);
  else
    out[row + x] = global_clamped(in + row, x, width, taps);
}

// A work-item for eight pixels.
kernel void vectors(global const float *in, global float *out, int width, constant float *taps) {
  const size_t row = get_global_id(1) * width;
  global_eight(in + row, out + row, 8 * get_global_id(0), width, taps);
}

void filter_row(local const float *row, local float *out, int width, constant float *taps,
                bool has_vectors) {
  if (has_vectors) {
    for (int x = 0; x < width; x += 8)
      local_eight(row, out, x, width, taps);
    return;
  }
  for (int i = 0; i < 2; ++i) {
    out[i] = local_clamped(row, i, width, taps);
    out[width - 1 - i] = local_clamped(row, width - 1 - i, width, taps);
  }
  for (int x = 2; x < width - 2; ++x)
    out[x] = local_inner(row + x, taps);
}

// A group has a band of rows. While it filters one block of them, the next is fetched and the last
// is stored, as a DSP's DMA engine would. `blocks` has room for two of input, then two of output.
void filter_band(global const float *in, global float *out, int width, constant float *taps,
                 int height, int block_height, local float *blocks, bool has_vectors) {
  const int band = (height + get_num_groups(0) - 1) / get_num_groups(0);
  const int first = min((int)get_group_id(0) * band, height), end = min(first + band, height);
  const size_t block = (size_t)block_height * width;
  // Step s fetches block s, filters block s - 1 and stores block s - 2.
  const int steps = (band + block_height - 1) / block_height + 2;
  for (int step = 0; step < steps; ++step) {
    const int y = first + step * block_height, side = step % 2;
    const int fetched = clamp(y, first, end), filtered = clamp(y - block_height, first, end),
              stored = clamp(y - 2 * block_height, first, end);
    event_t copies = async_work_group_copy(blocks + side * block, in + (size_t)fetched * width,
                                           (size_t)min(block_height, end - fetched) * width, 0);
    copies = async_work_group_copy(out + (size_t)stored * width, blocks + (2 + side) * block,
                                   (size_t)(filtered - stored) * width, copies);
    local float *source = blocks + (1 - side) * block;
    for (int row = 0; row < fetched - filtered; ++row)
      filter_row(source + row * width, source + 2 * block + row * width, width, taps, has_vectors);
    wait_group_events(1, &copies);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

__attribute__((reqd_work_group_size(1, 1, 1))) kernel void
peeled_buffered(global const float *in, global float *out, int width, constant float *taps,
                int height, int block_height, local float *blocks) {
  filter_band(in, out, width, taps, height, block_height, blocks, false);
}

__attribute__((reqd_work_group_size(1, 1, 1))) kernel void
vectors_buffered(global const float *in, global float *out, int width, constant float *taps,
                 int height, int block_height, local float *blocks) {
  filter_band(in, out, width, taps, height, block_height, blocks, true);
}
