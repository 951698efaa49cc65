/* The vision functions, each run at once. They wait for their results. */
#ifndef KERNELBIND_VXU_H
#define KERNELBIND_VXU_H

#include <VX/vx.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Colour and depth */

VX_API_ENTRY vx_status vxuColorConvert(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuChannelExtract(vx_context context, vx_image input, vx_enum channel,
                                         vx_image output);
VX_API_ENTRY vx_status vxuChannelCombine(vx_context context, vx_image first, vx_image second,
                                         vx_image third, vx_image fourth, vx_image output);
VX_API_ENTRY vx_status vxuConvertDepth(vx_context context, vx_image input, vx_image output,
                                       vx_enum overflow, vx_int32 shift);
VX_API_ENTRY vx_status vxuTensorConvertDepth(vx_context context, vx_tensor input, vx_enum overflow,
                                             vx_scalar norm, vx_scalar offset, vx_tensor output);

/* Geometry */

VX_API_ENTRY vx_status vxuScaleImage(vx_context context, vx_image input, vx_image output,
                                     vx_enum interpolation);
VX_API_ENTRY vx_status vxuWarpAffine(vx_context context, vx_image input, vx_matrix matrix,
                                     vx_enum interpolation, vx_image output);
VX_API_ENTRY vx_status vxuWarpPerspective(vx_context context, vx_image input, vx_matrix matrix,
                                          vx_enum interpolation, vx_image output);
VX_API_ENTRY vx_status vxuRemap(vx_context context, vx_image input, vx_remap remap,
                                vx_enum interpolation, vx_image output);

/* Pixel by pixel */

VX_API_ENTRY vx_status vxuAdd(vx_context context, vx_image a, vx_image b, vx_enum overflow,
                              vx_image output);
VX_API_ENTRY vx_status vxuSubtract(vx_context context, vx_image a, vx_image b, vx_enum overflow,
                                   vx_image output);
VX_API_ENTRY vx_status vxuMultiply(vx_context context, vx_image a, vx_image b, vx_float32 scale,
                                   vx_enum overflow, vx_enum rounding, vx_image output);
VX_API_ENTRY vx_status vxuAbsDiff(vx_context context, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_status vxuAnd(vx_context context, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_status vxuOr(vx_context context, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_status vxuXor(vx_context context, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_status vxuNot(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuWeightedAverage(vx_context context, vx_image a, vx_scalar alpha,
                                          vx_image b, vx_image output);
VX_API_ENTRY vx_status vxuThreshold(vx_context context, vx_image input, vx_threshold threshold,
                                    vx_image output);
VX_API_ENTRY vx_status vxuTableLookup(vx_context context, vx_image input, vx_lut lut,
                                      vx_image output);

/* Filters and gradients */

VX_API_ENTRY vx_status vxuBox3x3(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuGaussian3x3(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuMedian3x3(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuErode3x3(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuDilate3x3(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuConvolve(vx_context context, vx_image input, vx_convolution convolution,
                                   vx_image output);
VX_API_ENTRY vx_status vxuSobel3x3(vx_context context, vx_image input, vx_image x, vx_image y);
VX_API_ENTRY vx_status vxuMagnitude(vx_context context, vx_image x, vx_image y, vx_image output);
VX_API_ENTRY vx_status vxuPhase(vx_context context, vx_image x, vx_image y, vx_image output);

/* Statistics */

VX_API_ENTRY vx_status vxuHistogram(vx_context context, vx_image input, vx_distribution output);
VX_API_ENTRY vx_status vxuEqualizeHist(vx_context context, vx_image input, vx_image output);
VX_API_ENTRY vx_status vxuMeanStdDev(vx_context context, vx_image input, vx_float32 *mean,
                                     vx_float32 *deviation);
VX_API_ENTRY vx_status vxuMinMaxLoc(vx_context context, vx_image input, vx_scalar minimum,
                                    vx_scalar maximum, vx_array minima, vx_array maxima,
                                    vx_scalar minimum_count, vx_scalar maximum_count);

#ifdef __cplusplus
}
#endif

#endif
