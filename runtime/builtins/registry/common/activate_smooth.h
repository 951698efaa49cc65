// The activations of activate.h, and the smooth ones that conv2d_pitched.h describes.
#include "activate.h"

float activate_smooth(float v, int activation, float a, float b) {
  switch (activation) {
  case 7:
    return v / (1 + exp(-v));
  case 8:
    return 0.5f * v * (1 + erf(v * M_SQRT1_2_F));
  case 9:
    return 0.5f * v * (1 + tanh(0.79788456f * (v + 0.044715f * v * v * v)));
  case 10:
    return tanh(v);
  default:
    return activate(v, activation, a, b);
  }
}
