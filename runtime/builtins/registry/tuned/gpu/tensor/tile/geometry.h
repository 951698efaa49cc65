// A convolution's sizes are arguments, so that many layers share a program. A quotient by one of
// them takes a few instructions once its inverse is known.

typedef struct {
  uint value, inverse;
} Divisor;

INLINE Divisor divisor(uint value) { return (Divisor){value, UINT_MAX / value}; }

// The quotient and the remainder.
INLINE uint2 divide(uint number, Divisor by) {
  const uint quotient = mul_hi(number, by.inverse), rest = number - quotient * by.value;
  return rest < by.value ? (uint2)(quotient, rest) : (uint2)(quotient + 1, rest - by.value);
}

#define WINDOW_PARAMETERS                                                                          \
  uint rows, uint input_h, uint input_w, uint input_pitch, uint filt_c, uint filt_h, uint filt_w,  \
      uint output_h, uint output_w, uint stride_h, uint stride_w, uint dilation_h,                 \
      uint dilation_w, uint padding_h, uint padding_w
#define WINDOW_ARGUMENTS                                                                           \
  rows, input_h, input_w, input_pitch, filt_c, filt_h, filt_w, output_h, output_w, stride_h,       \
      stride_w, dilation_h, dilation_w, padding_h, padding_w
