//@ detail: activation of v, with a and b for activation_a and activation_b, is 0: v; 1: max(v, 0);
//@   2: v < 0 ? a * v : v; 3: min(max(v, a), b); 4: 1 / (1 + exp(-v)); 5: a * v + b clamped to
//@   [0, 1]; 6: v times v / 6 + 0.5 clamped to [0, 1]. What becomes of a NaN is not specified.
//@ require: activation >= 0 && activation <= 6, "there is no such activation"

float activate(float v, int activation, float a, float b) {
  switch (activation) {
  case 1:
    return fmax(v, 0.0f);
  case 2:
    return v < 0 ? a * v : v;
  case 3:
    return fmin(fmax(v, a), b);
  case 4:
    return 1 / (1 + exp(-v));
  case 5:
    return clamp(a * v + b, 0.0f, 1.0f);
  case 6:
    return v * clamp(v / 6 + 0.5f, 0.0f, 1.0f);
  default:
    return v;
  }
}
