#include "openvx/geometry/interpolate.h"

#define NORMS \
  float mean_r, float mean_g, float mean_b, float norm_r, float norm_g, float norm_b
#define BLENDED(member)                               \
  blend(blend(c00.member, c01.member, across - left), \
        blend(c10.member, c11.member, across - left), down - top)

/// Writes the three values of the position (across, down), `plane` apart.
INLINE void write_normalised(Frame frame, int width, int height, float across, float down,
                             global float *to, size_t plane, NORMS) {
  const int left = whole_part(across), top = whole_part(down);
  const int x0 = between(left, 0, width - 1), x1 = lesser(left + 1, width - 1);
  const int y0 = between(top, 0, height - 1), y1 = lesser(top + 1, height - 1);
  const Color c00 = rgb_at(frame, x0, y0), c01 = rgb_at(frame, x1, y0);
  const Color c10 = rgb_at(frame, x0, y1), c11 = rgb_at(frame, x1, y1);
  to[0] = (BLENDED(a) - mean_r) * (1 / norm_r);
  to[plane] = (BLENDED(b) - mean_g) * (1 / norm_g);
  to[2 * plane] = (BLENDED(c) - mean_b) * (1 / norm_b);
}
