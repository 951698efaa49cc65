// What follows from the number of pixels at each of the 256 levels. COUNTS is their address space.
INLINE uint count_in_bin(COUNTS const uint *counts, int bin, int bins, int first, uint range) {
  uint count = 0;
  for (long level = greater(first, 0); level < 256 && level - first < range; ++level)
    count += (level - first) * bins / range == bin ? counts[level] : 0;
  return count;
}

INLINE int equalised(COUNTS const uint *counts, int level) {
  ulong darkest = 0, up_to_level = 0, all = 0;
  for (int other = 0; other < 256; ++other) {
    darkest = darkest ? darkest : counts[other];
    up_to_level += other <= level ? counts[other] : 0;
    all += counts[other];
  }
  const ulong rest = all - darkest;
  return rest == 0 || up_to_level == 0 ? level : ((up_to_level - darkest) * 255 + rest / 2) / rest;
}

/// The sums are exact, and taken about the nearest level, so that floats lose little.
INLINE void write_moments(COUNTS const uint *counts, global float *mean, global float *deviation) {
  long all = 0, sum = 0, squares = 0;
  for (int level = 0; level < 256; ++level)
    all += counts[level], sum += (long)counts[level] * level;
  const int centre = (sum + all / 2) / all;
  for (int level = 0; level < 256; ++level)
    squares += (long)counts[level] * (level - centre) * (level - centre);
  const float excess = (float)(sum - centre * all) / all;
  *mean = centre + excess;
  *deviation = sqrt(fmax((float)squares / all - excess * excess, 0));
}
