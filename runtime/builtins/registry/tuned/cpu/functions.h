// Smooth functions of whole vectors, each within a few units of 1e-7 of its scale.

/// For x from -87 to 89. It gives infinity above 88.4.
INLINE floats exponential(floats x) {
  // The sum's lowest bits are n + 127, for the integer n that is nearest to x / ln 2.
  const float shift = 0x1.8p23f + 127;
  const floats biased = x * M_LOG2E_F + shift, r = x - (biased - shift) * M_LN2_F, s = r * r;
  // A minimax fit, in pairs of terms so that few steps wait for each other.
  const floats low = r * 0.999999702f + 1, middle = r * 0.166676402f + 0.499991447f;
  const floats high = r * 0.00829022937f + 0.0418983921f;
  const floats power = WIDE(as_float, LANES)(WIDE(as_uint, LANES)(biased) << 23);
  return ((high * s + middle) * s + low) * power;
}

/// The exponential of any v <= 0. It gives no subnormal number, which would slow what follows.
INLINE floats decay(floats v) { return v < -87.0f ? 0 : exponential(v); }

INLINE floats times_sigmoid(floats factor, floats v) {
  return factor / (1 + exponential(clamped(-v, -87, 89)));
}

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
  const floats tail = p * t * decay(-0.5f * v * v);
  return v * (v < 0 ? tail : 1 - tail);
}
