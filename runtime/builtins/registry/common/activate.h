// The activations that activation.h describes. Tuned implementations include this alone.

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
