/* The vision functions, as nodes of a graph. Release each node that you get. */
#ifndef KERNELBIND_VX_NODES_H
#define KERNELBIND_VX_NODES_H

#include <VX/vx_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Colour and depth */

VX_API_ENTRY vx_node vxColorConvertNode(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxChannelExtractNode(vx_graph graph, vx_image input, vx_enum channel,
                                          vx_image output);
VX_API_ENTRY vx_node vxChannelCombineNode(vx_graph graph, vx_image first, vx_image second,
                                          vx_image third, vx_image fourth, vx_image output);
VX_API_ENTRY vx_node vxConvertDepthNode(vx_graph graph, vx_image input, vx_image output,
                                        vx_enum overflow, vx_scalar shift);
VX_API_ENTRY vx_node vxTensorConvertDepthNode(vx_graph graph, vx_tensor input, vx_enum overflow,
                                              vx_scalar norm, vx_scalar offset, vx_tensor output);

/* Geometry */

VX_API_ENTRY vx_node vxScaleImageNode(vx_graph graph, vx_image input, vx_image output,
                                      vx_enum interpolation);
VX_API_ENTRY vx_node vxWarpAffineNode(vx_graph graph, vx_image input, vx_matrix matrix,
                                      vx_enum interpolation, vx_image output);
VX_API_ENTRY vx_node vxWarpPerspectiveNode(vx_graph graph, vx_image input, vx_matrix matrix,
                                           vx_enum interpolation, vx_image output);
VX_API_ENTRY vx_node vxRemapNode(vx_graph graph, vx_image input, vx_remap remap,
                                 vx_enum interpolation, vx_image output);

/* Pixel by pixel */

VX_API_ENTRY vx_node vxAddNode(vx_graph graph, vx_image a, vx_image b, vx_enum overflow,
                               vx_image output);
VX_API_ENTRY vx_node vxSubtractNode(vx_graph graph, vx_image a, vx_image b, vx_enum overflow,
                                    vx_image output);
VX_API_ENTRY vx_node vxMultiplyNode(vx_graph graph, vx_image a, vx_image b, vx_scalar scale,
                                    vx_enum overflow, vx_enum rounding, vx_image output);
VX_API_ENTRY vx_node vxAbsDiffNode(vx_graph graph, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_node vxAndNode(vx_graph graph, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_node vxOrNode(vx_graph graph, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_node vxXorNode(vx_graph graph, vx_image a, vx_image b, vx_image output);
VX_API_ENTRY vx_node vxNotNode(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxWeightedAverageNode(vx_graph graph, vx_image a, vx_scalar alpha, vx_image b,
                                           vx_image output);
VX_API_ENTRY vx_node vxThresholdNode(vx_graph graph, vx_image input, vx_threshold threshold,
                                     vx_image output);
VX_API_ENTRY vx_node vxTableLookupNode(vx_graph graph, vx_image input, vx_lut lut, vx_image output);

/* Filters and gradients */

VX_API_ENTRY vx_node vxBox3x3Node(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxGaussian3x3Node(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxMedian3x3Node(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxErode3x3Node(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxDilate3x3Node(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxConvolveNode(vx_graph graph, vx_image input, vx_convolution convolution,
                                    vx_image output);
VX_API_ENTRY vx_node vxSobel3x3Node(vx_graph graph, vx_image input, vx_image x, vx_image y);
VX_API_ENTRY vx_node vxMagnitudeNode(vx_graph graph, vx_image x, vx_image y, vx_image output);
VX_API_ENTRY vx_node vxPhaseNode(vx_graph graph, vx_image x, vx_image y, vx_image output);

/* Statistics */

VX_API_ENTRY vx_node vxHistogramNode(vx_graph graph, vx_image input, vx_distribution output);
VX_API_ENTRY vx_node vxEqualizeHistNode(vx_graph graph, vx_image input, vx_image output);
VX_API_ENTRY vx_node vxMeanStdDevNode(vx_graph graph, vx_image input, vx_scalar mean,
                                      vx_scalar deviation);
VX_API_ENTRY vx_node vxMinMaxLocNode(vx_graph graph, vx_image input, vx_scalar minimum,
                                     vx_scalar maximum, vx_array minima, vx_array maxima,
                                     vx_scalar minimum_count, vx_scalar maximum_count);

#ifdef __cplusplus
}
#endif

#endif
