// The way from sums to the output, for OUTPUT_QUADS quads at once. They are aligned if WIDE_OUTPUT.
// The activation and the residual mode are arguments, so that a network needs few programs.

#define OUTPUT_PARAMETERS                                                                          \
  global ELEMENT *output, global const float *bias, global const ELEMENT *residual,                \
      int output_offset, int output_pitch, int residual_mode, int activation, float a, float b
#define OUTPUT_ARGUMENTS                                                                           \
  output, bias, residual, output_offset, output_pitch, residual_mode, activation, a, b
#define EACH_QUAD UNROLLED for (int i = 0; i < OUTPUT_QUADS; ++i)

// Quad i has counts[i] elements, which may be none. It starts places[i] past output_offset.
typedef struct {
  float4 values[OUTPUT_QUADS];
  int places[OUTPUT_QUADS], counts[OUTPUT_QUADS];
} Quads;

// The biases of the filters from `first` on. Those from `end` on are not to be used.
INLINE float4 load_biases(global const float *bias, int first, int end) {
  if (WIDE_OUTPUT)
    return load_floats(bias, min(first, end - 4));
  const int4 at = min(first + (int4)(0, 1, 2, 3), (int4)(end - 1));
  return (float4)(bias[at.x], bias[at.y], bias[at.z], bias[at.w]);
}

INLINE float4 sigmoid(float4 v) {
  return IS_NVIDIA ? native_recip(1 + native_exp(-v)) : 1 / (1 + exp(-v));
}

// Activations of one form share their code, which keeps a program quick to build.
INLINE void activate_quads(float4 *v, int activation, float a, float b) {
  if (activation == 0)
    return;
  if (activation == 1 || activation == 3) {
    const float low = activation == 1 ? 0 : a, high = activation == 1 ? INFINITY : b;
    EACH_QUAD v[i] = fmin(fmax(v[i], low), high);
  } else if (activation == 2) {
    EACH_QUAD v[i] = select(v[i], a * v[i], v[i] < 0);
  } else if (activation == 5) {
    EACH_QUAD v[i] = clamp(a * v[i] + b, 0.0f, 1.0f);
  } else if (activation == 6) {
    EACH_QUAD v[i] *= clamp(v[i] * (1.0f / 6) + 0.5f, 0.0f, 1.0f);
  } else if (activation == 7) {
    EACH_QUAD v[i] *= sigmoid(v[i]);
  } else if (activation == 8) {
    EACH_QUAD v[i] *= 0.5f + 0.5f * erf(v[i] * M_SQRT1_2_F);
  } else if (activation == 9) {
    EACH_QUAD v[i] *= sigmoid(v[i] * (1.59576912f + 0.07135482f * v[i] * v[i]));
  } else {
    // tanh(v) is 2 sigmoid(2 v) - 1.
    const float gain = activation == 4 ? 1 : 2;
    EACH_QUAD v[i] = gain * sigmoid(gain * v[i]) + (1 - gain);
  }
}

// The values include their biases. A quad's elements are `step` apart in the output.
INLINE void finish_quads(Quads *quads, int step, OUTPUT_PARAMETERS) {
  Stored others[OUTPUT_QUADS];
  if (residual_mode != 0)
    EACH_QUAD others[i] =
        load_quad(residual + output_offset, quads->places[i], step, quads->counts[i], WIDE_OUTPUT);
  if (residual_mode == 1)
    EACH_QUAD quads->values[i] += widen(others[i]);
  activate_quads(quads->values, activation, a, b);
  if (residual_mode == 2)
    EACH_QUAD quads->values[i] += widen(others[i]);
  if (residual_mode == 3)
    EACH_QUAD quads->values[i] *= widen(others[i]);
  EACH_QUAD store_quad(output + output_offset, quads->places[i], step, quads->counts[i],
                       WIDE_OUTPUT, quads->values[i]);
}
