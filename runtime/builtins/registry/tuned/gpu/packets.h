// Eight halves that lie `stride` apart, with zeros in place of all but the first `count`.
INLINE uint4 gather_packet(global const ushort *source, int stride, int count) {
  uint halves[8];
  UNROLLED for (int i = 0; i < 8; ++i)
    halves[i] = i < count ? source[i * stride] : 0;
  return (uint4)(halves[0], halves[2], halves[4], halves[6]) |
         (uint4)(halves[1], halves[3], halves[5], halves[7]) << 16;
}
