// The transforms of Winograd's F(PATCH x PATCH, 3x3), where PATCH is 2 or 4. They work in place, on
// a square of POINTS values. Those in one dimension take elements that are `step` apart.
#define SIDE (PATCH + 2)
#define POINTS (SIDE * SIDE)

#if PATCH == 4
INLINE void spread_weights(float *v, int step) {
  const float g0 = v[0], g1 = v[step], g2 = v[2 * step];
  v[0] = g0 * (1.0f / 4);
  v[step] = (g0 + g2 + g1) * (-1.0f / 6);
  v[2 * step] = (g0 + g2 - g1) * (-1.0f / 6);
  v[3 * step] = (g0 + 4 * g2 + 2 * g1) * (1.0f / 24);
  v[4 * step] = (g0 + 4 * g2 - 2 * g1) * (1.0f / 24);
  v[5 * step] = g2;
}

INLINE void spread_input(float *v, int step) {
  const float d0 = v[0], d1 = v[step], d2 = v[2 * step];
  const float d3 = v[3 * step], d4 = v[4 * step], d5 = v[5 * step];
  v[0] = 4 * d0 - 5 * d2 + d4;
  v[step] = (d4 - 4 * d2) + (d3 - 4 * d1);
  v[2 * step] = (d4 - 4 * d2) - (d3 - 4 * d1);
  v[3 * step] = (d4 - d2) + 2 * (d3 - d1);
  v[4 * step] = (d4 - d2) - 2 * (d3 - d1);
  v[5 * step] = 4 * d1 - 5 * d3 + d5;
}

INLINE void collect_output(float *v, int step) {
  const float even1 = v[step] + v[2 * step], odd1 = v[step] - v[2 * step];
  const float even2 = v[3 * step] + v[4 * step], odd2 = v[3 * step] - v[4 * step];
  v[0] += even1 + even2;
  v[step] = odd1 + 2 * odd2;
  v[2 * step] = even1 + 4 * even2;
  v[3 * step] = odd1 + 8 * odd2 + v[5 * step];
}
#else
INLINE void spread_weights(float *v, int step) {
  const float g1 = v[step], g2 = v[2 * step];
  v[step] = (v[0] + g2 + g1) * 0.5f;
  v[2 * step] = (v[0] + g2 - g1) * 0.5f;
  v[3 * step] = g2;
}

INLINE void spread_input(float *v, int step) {
  const float d1 = v[step], d2 = v[2 * step];
  v[0] -= d2;
  v[step] = d1 + d2;
  v[2 * step] = d2 - d1;
  v[3 * step] -= d1;
}

INLINE void collect_output(float *v, int step) {
  v[0] += v[step] + v[2 * step];
  v[step] += v[3 * step] - v[2 * step];
}
#endif

INLINE void spread_filter(float *v, global const float *taps) {
  UNROLLED for (int tap = 0; tap < 9; ++tap)
    v[tap / 3 * SIDE + tap % 3] = taps[tap];
  UNROLLED for (int x = 0; x < 3; ++x)
    spread_weights(v + x, SIDE);
  UNROLLED for (int y = 0; y < SIDE; ++y)
    spread_weights(v + y * SIDE, 1);
}

INLINE void spread_patch(float *v) {
  UNROLLED for (int x = 0; x < SIDE; ++x)
    spread_input(v + x, SIDE);
  UNROLLED for (int y = 0; y < SIDE; ++y)
    spread_input(v + y * SIDE, 1);
}

INLINE void collect_patch(float *v) {
  UNROLLED for (int x = 0; x < SIDE; ++x)
    collect_output(v + x, SIDE);
  UNROLLED for (int y = 0; y < PATCH; ++y)
    collect_output(v + y * SIDE, 1);
}

typedef struct {
  int image, y, x;
} Patch;

INLINE Patch find_patch(uint index, int output_h, int output_w) {
  const uint down = (output_h + PATCH - 1) / PATCH, across = (output_w + PATCH - 1) / PATCH;
  const Patch patch = {index / across / down, index / across % down * PATCH,
                       index % across * PATCH};
  return patch;
}
