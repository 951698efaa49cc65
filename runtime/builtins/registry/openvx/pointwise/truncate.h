/// Rounds toward zero, within 2^30 of it. NaN gives 0.
INLINE int truncated(float value) {
  return value > 0x1p30f ? 0x1p30f : value < -0x1p30f ? -0x1p30f : value == value ? value : 0;
}
