// Smooth functions of whole vectors, each within a few units of 1e-7 of its scale.

/// Gives 0 below -87, so that no subnormal number slows what follows, and infinity above 88.4.
INLINE floats exponential(floats v) {
  const floats x = at_most(v, 89.0f);
  // The sum's lowest bits are n + 127, for the integer n that is nearest to x / ln 2.
  const float shift = 0x1.8p23f + 127;
  const floats biased = x * M_LOG2E_F + shift, n = biased - shift;
  const floats r = x - n * 0x1.63p-1f + n * 2.12194440e-4f;
  floats p = r * 1.38368e-3f + 8.37482e-3f;
  p = p * r + 4.166823e-2f;
  p = p * r + 1.666642e-1f;
  p = p * r + 4.999999e-1f;
  p = p * r + 1;
  p = p * r + 1;
  return v < -87.0f ? 0 : p * WIDE(as_float, LANES)(WIDE(as_uint, LANES)(biased) << 23);
}

INLINE floats times_sigmoid(floats factor, floats v) { return factor / (1 + exponential(-v)); }

INLINE floats hyperbolic_tangent(floats v) {
  // Near zero the difference would cancel, so the series serves there.
  const floats s = v * v;
  const floats series = ((s * (62.0f / 2835) - 17.0f / 315) * s + 2.0f / 15) * s - 1.0f / 3;
  return s < 0.09f ? v + v * s * series : times_sigmoid(2, 2 * v) - 1;
}

/// The normal distribution's tail is from Abramowitz and Stegun's formula 7.1.26.
INLINE floats gelu(floats v) {
  const floats t = 1 / (1 + 0.3275911f * M_SQRT1_2_F * (v < 0 ? -v : v));
  floats p = t * (1.061405429f / 2) - 1.453152027f / 2;
  p = p * t + 1.421413741f / 2;
  p = p * t - 0.284496736f / 2;
  p = p * t + 0.254829592f / 2;
  const floats tail = p * t * exponential(-0.5f * v * v);
  return v * (v < 0 ? tail : 1 - tail);
}
