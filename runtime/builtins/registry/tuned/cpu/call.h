// A convolution's scalars reach its kernels in a buffer that is written when the weights are
// packed. PoCL allocates each argument of each launch, which is slow beside a short layer.
//@ serves: kernelbind.dnn.conv2d.pitched.nhwc.f32
//@ keep: call = 128 + 4 * input_c
//@ prepare: describe(call, input_n, input_c, input_h, input_w, filt_k, filt_c, filt_h, filt_w,
//@   stride_h, stride_w, dilation_h, dilation_w, padding_h, padding_w, groups, input_offset,
//@   input_pitch, output_h, output_w, output_offset, output_pitch, scale_input, residual_mode,
//@   activation, activation_a, activation_b) global(1) local(1)

#define EACH_INTEGER(DO)                                                                           \
  DO(input_n) DO(input_c) DO(input_h) DO(input_w) DO(filt_k) DO(filt_c) DO(filt_h) DO(filt_w)      \
  DO(stride_h) DO(stride_w) DO(dilation_h) DO(dilation_w) DO(padding_h) DO(padding_w) DO(groups)   \
  DO(input_offset) DO(input_pitch) DO(output_h) DO(output_w) DO(output_offset) DO(output_pitch)    \
  DO(scale_input) DO(residual_mode) DO(activation)
#define AS_MEMBER(name) int name;
#define AS_PARAMETER(name) int name,
#define AS_VALUE(name) name,

typedef struct {
  EACH_INTEGER(AS_MEMBER)
  float activation_a, activation_b;
} Call;

/// A pixel of zeros, to be read in place of padding.
INLINE global float *zeros_of(global const Call *call) { return (global float *)call + 32; }

KERNEL void describe(global Call *call, EACH_INTEGER(AS_PARAMETER) float activation_a,
                     float activation_b) {
  *call = (Call){EACH_INTEGER(AS_VALUE) activation_a, activation_b};
  ROLLED for (int c = 0; c < input_c; ++c)
    zeros_of(call)[c] = 0;
}
