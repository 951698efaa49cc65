// From a sum to an output of kernelbind.dnn.conv2d.pitched.nhwc.i8. For vectors, first define
// LANES_OF(name) to append their width.
#ifndef LANES_OF
#define LANES_OF(name) name
#endif

#define OUTPUT_PARAMETERS                                                                          \
  int output_zero, int output_min, int output_max, int add_residual, int residual_unsigned,        \
      int residual_zero, float output_multiplier, float residual_multiplier, int total_zero,       \
      int total_min, int total_max
#define OUTPUT_ARGUMENTS                                                                           \
  output_zero, output_min, output_max, add_residual, residual_unsigned, residual_zero,             \
      output_multiplier, residual_multiplier, total_zero, total_min, total_max

/// Adding 1.5 * 2^23 rounds to nearest even, and leaves the integer in the low bits.
__attribute__((always_inline)) static LANES_OF(int)
    round_within(LANES_OF(float) value, float least, float most) {
  value = value > least ? value : least;
  value = value < most ? value : most;
  return LANES_OF(as_int)(value + 0x1.8p23f) - 0x4b400000;
}

/// `residual` is the byte as a signed number.
__attribute__((always_inline)) static LANES_OF(int)
    quantized_output(LANES_OF(int) sum, LANES_OF(float) multiplier, LANES_OF(int) residual,
                     OUTPUT_PARAMETERS) {
  const LANES_OF(int) steps = round_within(LANES_OF(convert_float)(sum) * multiplier,
                                           output_min - output_zero, output_max - output_zero);
  if (!add_residual)
    return steps + output_zero;
  residual = (residual & (residual_unsigned ? 255 : -1)) - residual_zero;
  const LANES_OF(float) total =
      fma(LANES_OF(convert_float)(residual), (LANES_OF(float))residual_multiplier,
          LANES_OF(convert_float)(steps) * output_multiplier);
  return round_within(total, total_min - total_zero, total_max - total_zero) + total_zero;
}
