// What comes before and after the network. Pictures and tensors are planar.

// Of `size` pixels in a line, the one under the centre of this work-item's.
size_t nearest(uint dimension, int size) {
  return (2 * get_global_id(dimension) + 1) * size / (2 * get_global_size(dimension));
}

size_t own_place(size_t plane) {
  return (plane * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
}

constant float mean[3] = {0.485f, 0.456f, 0.406f}, deviation[3] = {0.229f, 0.224f, 0.225f};

/// Scales a picture of `width` by `height` to the range, and gives each colour a mean near 0.
kernel void normalise(global const uchar *picture, int width, int height, global float *image) {
  for (size_t plane = 0; plane < 3; ++plane) {
    const uchar value = picture[(plane * height + nearest(1, height)) * width + nearest(0, width)];
    image[own_place(plane)] = (value / 255.0f - mean[plane]) / deviation[plane];
  }
}

/// Tints each pixel with the colour of its best class. The range is the picture's size, `scores`
/// has a plane of `width` by `height` for each class, and `palette` three bytes.
kernel void paint(global const float *scores, int width, int height, int classes,
                  global const uchar *palette, global uchar *picture) {
  scores += nearest(1, height) * width + nearest(0, width);
  int best = 0;
  for (int other = 1; other < classes; ++other)
    if (scores[other * width * height] > scores[best * width * height])
      best = other;
  for (int plane = 0; plane < 3; ++plane)
    picture[own_place(plane)] = hadd(picture[own_place(plane)], palette[3 * best + plane]);
}
