// Each function's two forms, vxXxxNode and vxuXxx.
#include "openvx/functions/table.hpp"

#include <VX/vxu.h>
#include <kernelbind/openvx.h>

using kernelbind::openvx::Argument;
using kernelbind::openvx::make_node;
using kernelbind::openvx::run_now;

namespace {

Argument enum_scalar(const vx_enum &value) { return {VX_TYPE_ENUM, &value}; }
Argument real_scalar(const vx_float32 &value) { return {VX_TYPE_FLOAT32, &value}; }

} // namespace

#define KB_LISTED(...) __VA_ARGS__
#define KB_NODE_FORM(name, id, parameters, ...)                                                    \
  vx_node vx##name##Node(vx_graph graph, KB_LISTED parameters) {                                   \
    return make_node(graph, VX_KERNEL_##id, {__VA_ARGS__});                                        \
  }
#define KB_IMMEDIATE_FORM(name, id, parameters, ...)                                               \
  vx_status vxu##name(vx_context context, KB_LISTED parameters) {                                  \
    return run_now(context, VX_KERNEL_##id, {__VA_ARGS__});                                        \
  }
#define KB_BOTH_FORMS(...) KB_NODE_FORM(__VA_ARGS__) KB_IMMEDIATE_FORM(__VA_ARGS__)

KB_BOTH_FORMS(ColorConvert, COLOR_CONVERT, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(ChannelExtract, CHANNEL_EXTRACT, (vx_image input, vx_enum channel, vx_image output),
              input, enum_scalar(channel), output)
KB_BOTH_FORMS(ChannelCombine, CHANNEL_COMBINE,
              (vx_image first, vx_image second, vx_image third, vx_image fourth, vx_image output),
              first, second, third, fourth, output)
KB_NODE_FORM(ConvertDepth, CONVERTDEPTH,
             (vx_image input, vx_image output, vx_enum overflow, vx_scalar shift), input, output,
             enum_scalar(overflow), shift)
KB_IMMEDIATE_FORM(ConvertDepth, CONVERTDEPTH,
                  (vx_image input, vx_image output, vx_enum overflow, vx_int32 shift), input,
                  output, enum_scalar(overflow), {VX_TYPE_INT32, &shift})
KB_BOTH_FORMS(TensorConvertDepth, TENSOR_CONVERT_DEPTH,
              (vx_tensor input, vx_enum overflow, vx_scalar norm, vx_scalar offset,
               vx_tensor output),
              input, enum_scalar(overflow), norm, offset, output)

KB_BOTH_FORMS(ScaleImage, SCALE_IMAGE, (vx_image input, vx_image output, vx_enum interpolation),
              input, output, enum_scalar(interpolation))
KB_BOTH_FORMS(WarpAffine, WARP_AFFINE,
              (vx_image input, vx_matrix matrix, vx_enum interpolation, vx_image output), input,
              matrix, enum_scalar(interpolation), output)
KB_BOTH_FORMS(WarpPerspective, WARP_PERSPECTIVE,
              (vx_image input, vx_matrix matrix, vx_enum interpolation, vx_image output), input,
              matrix, enum_scalar(interpolation), output)
KB_BOTH_FORMS(Remap, REMAP,
              (vx_image input, vx_remap remap, vx_enum interpolation, vx_image output), input,
              remap, enum_scalar(interpolation), output)

KB_BOTH_FORMS(Add, ADD, (vx_image a, vx_image b, vx_enum overflow, vx_image output), a, b,
              enum_scalar(overflow), output)
KB_BOTH_FORMS(Subtract, SUBTRACT, (vx_image a, vx_image b, vx_enum overflow, vx_image output), a, b,
              enum_scalar(overflow), output)
KB_NODE_FORM(Multiply, MULTIPLY,
             (vx_image a, vx_image b, vx_scalar scale, vx_enum overflow, vx_enum rounding,
              vx_image output),
             a, b, scale, enum_scalar(overflow), enum_scalar(rounding), output)
KB_IMMEDIATE_FORM(Multiply, MULTIPLY,
                  (vx_image a, vx_image b, vx_float32 scale, vx_enum overflow, vx_enum rounding,
                   vx_image output),
                  a, b, real_scalar(scale), enum_scalar(overflow), enum_scalar(rounding), output)
KB_BOTH_FORMS(AbsDiff, ABSDIFF, (vx_image a, vx_image b, vx_image output), a, b, output)
KB_BOTH_FORMS(And, AND, (vx_image a, vx_image b, vx_image output), a, b, output)
KB_BOTH_FORMS(Or, OR, (vx_image a, vx_image b, vx_image output), a, b, output)
KB_BOTH_FORMS(Xor, XOR, (vx_image a, vx_image b, vx_image output), a, b, output)
KB_BOTH_FORMS(Not, NOT, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(WeightedAverage, WEIGHTED_AVERAGE,
              (vx_image a, vx_scalar alpha, vx_image b, vx_image output), a, alpha, b, output)
KB_BOTH_FORMS(Threshold, THRESHOLD, (vx_image input, vx_threshold threshold, vx_image output),
              input, threshold, output)
KB_BOTH_FORMS(TableLookup, TABLE_LOOKUP, (vx_image input, vx_lut lut, vx_image output), input, lut,
              output)

KB_BOTH_FORMS(Box3x3, BOX_3x3, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(Gaussian3x3, GAUSSIAN_3x3, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(Median3x3, MEDIAN_3x3, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(Erode3x3, ERODE_3x3, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(Dilate3x3, DILATE_3x3, (vx_image input, vx_image output), input, output)
KB_BOTH_FORMS(Convolve, CUSTOM_CONVOLUTION,
              (vx_image input, vx_convolution convolution, vx_image output), input, convolution,
              output)
KB_BOTH_FORMS(Sobel3x3, SOBEL_3x3, (vx_image input, vx_image x, vx_image y), input, x, y)
KB_BOTH_FORMS(Magnitude, MAGNITUDE, (vx_image x, vx_image y, vx_image output), x, y, output)
KB_BOTH_FORMS(Phase, PHASE, (vx_image x, vx_image y, vx_image output), x, y, output)

KB_BOTH_FORMS(Histogram, HISTOGRAM, (vx_image input, vx_distribution output), input, output)
KB_BOTH_FORMS(EqualizeHist, EQUALIZE_HISTOGRAM, (vx_image input, vx_image output), input, output)
KB_NODE_FORM(MeanStdDev, MEAN_STDDEV, (vx_image input, vx_scalar mean, vx_scalar deviation), input,
             mean, deviation)
KB_BOTH_FORMS(MinMaxLoc, MINMAXLOC,
              (vx_image input, vx_scalar minimum, vx_scalar maximum, vx_array minima,
               vx_array maxima, vx_scalar minimum_count, vx_scalar maximum_count),
              input, minimum, maximum, minima, maxima, minimum_count, maximum_count)

vx_status vxuMeanStdDev(vx_context context, vx_image input, vx_float32 *mean,
                        vx_float32 *deviation) {
  vx_float32 *const results[] = {mean, deviation};
  vx_scalar scalars[2] = {};
  for (int index = 0; index < 2; ++index)
    if (const vx_float32 zero = 0; results[index])
      scalars[index] = vxCreateScalar(context, VX_TYPE_FLOAT32, &zero);
  vx_status status = run_now(context, VX_KERNEL_MEAN_STDDEV, {input, scalars[0], scalars[1]});
  for (int index = 0; index < 2; ++index) {
    if (results[index] && status == VX_SUCCESS)
      status = vxCopyScalar(scalars[index], results[index], VX_READ_ONLY, VX_MEMORY_TYPE_HOST);
    if (scalars[index])
      vxReleaseScalar(&scalars[index]);
  }
  return status;
}

vx_node kb_openvx_image_to_tensor_node(vx_graph graph, vx_image input, const vx_float32 mean[3],
                                       const vx_float32 norm[3], vx_tensor output) {
  const auto part = [](const vx_float32 *values, int index) {
    return Argument(VX_TYPE_FLOAT32, values ? values + index : nullptr);
  };
  return make_node(graph, kernelbind::openvx::image_to_tensor_id,
                   {input, part(mean, 0), part(mean, 1), part(mean, 2), part(norm, 0),
                    part(norm, 1), part(norm, 2), output});
}
