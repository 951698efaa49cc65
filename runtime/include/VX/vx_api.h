/* OpenVX's objects. A function that makes or gets an object gives you a reference, which you test
 * with vxGetStatus() and release. Each failure is also described in the context's log. */
#ifndef KERNELBIND_VX_API_H
#define KERNELBIND_VX_API_H

#include <VX/vx_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Any object */

VX_API_ENTRY vx_status vxGetStatus(vx_reference reference);
VX_API_ENTRY vx_context vxGetContext(vx_reference reference);
VX_API_ENTRY vx_status vxSetReferenceName(vx_reference reference, const vx_char *name);
VX_API_ENTRY vx_status vxHint(vx_reference reference, vx_enum hint, const void *value,
                              vx_size size);
VX_API_ENTRY vx_status vxDirective(vx_reference reference, vx_enum directive);
VX_API_ENTRY vx_status vxRetainReference(vx_reference reference);
VX_API_ENTRY vx_status vxQueryReference(vx_reference reference, vx_enum attribute, void *value,
                                        vx_size size);
VX_API_ENTRY vx_status vxReleaseReference(vx_reference *reference);

/* Contexts and their logs */

VX_API_ENTRY vx_context vxCreateContext(void);
VX_API_ENTRY vx_status vxSetImmediateModeTarget(vx_context context, vx_enum target,
                                                const char *name);
VX_API_ENTRY vx_enum vxRegisterUserStruct(vx_context context, vx_size size);
VX_API_ENTRY vx_enum vxRegisterUserStructWithName(vx_context context, vx_size size,
                                                  const vx_char *name);
VX_API_ENTRY vx_status vxGetUserStructEnumByName(vx_context context, const vx_char *name,
                                                 vx_enum *type);
VX_API_ENTRY vx_status vxGetUserStructNameByEnum(vx_context context, vx_enum type, vx_char *name,
                                                 vx_size size);
VX_API_ENTRY void vxRegisterLogCallback(vx_context context, vx_log_callback_f callback,
                                        vx_bool reentrant);
VX_API_ENTRY void vxAddLogEntry(vx_reference subject, vx_status status, const char *format, ...);
VX_API_ENTRY vx_status vxSetContextAttribute(vx_context context, vx_enum attribute,
                                             const void *value, vx_size size);
VX_API_ENTRY vx_status vxQueryContext(vx_context context, vx_enum attribute, void *value,
                                      vx_size size);
VX_API_ENTRY vx_status vxReleaseContext(vx_context *context);

/* Graphs */

VX_API_ENTRY vx_graph vxCreateGraph(vx_context context);
VX_API_ENTRY vx_status vxVerifyGraph(vx_graph graph);
VX_API_ENTRY vx_bool vxIsGraphVerified(vx_graph graph);
VX_API_ENTRY vx_status vxScheduleGraph(vx_graph graph);
VX_API_ENTRY vx_status vxWaitGraph(vx_graph graph);
VX_API_ENTRY vx_status vxProcessGraph(vx_graph graph);
VX_API_ENTRY vx_status vxAddParameterToGraph(vx_graph graph, vx_parameter parameter);
VX_API_ENTRY vx_parameter vxGetGraphParameterByIndex(vx_graph graph, vx_uint32 index);
VX_API_ENTRY vx_status vxSetGraphParameterByIndex(vx_graph graph, vx_uint32 index,
                                                  vx_reference argument);
VX_API_ENTRY vx_status vxSetGraphAttribute(vx_graph graph, vx_enum attribute, const void *value,
                                           vx_size size);
VX_API_ENTRY vx_status vxQueryGraph(vx_graph graph, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseGraph(vx_graph *graph);

/* Nodes and their parameters */

VX_API_ENTRY vx_node vxCreateGenericNode(vx_graph graph, vx_kernel kernel);
VX_API_ENTRY vx_status vxRemoveNode(vx_node *node);
VX_API_ENTRY vx_status vxReplicateNode(vx_graph graph, vx_node node, vx_bool *replicated,
                                       vx_uint32 count);
VX_API_ENTRY vx_status vxSetNodeTarget(vx_node node, vx_enum target, const char *name);
VX_API_ENTRY vx_status vxAssignNodeCallback(vx_node node, vx_nodecomplete_f callback);
VX_API_ENTRY vx_nodecomplete_f vxRetrieveNodeCallback(vx_node node);
VX_API_ENTRY vx_status vxSetNodeAttribute(vx_node node, vx_enum attribute, const void *value,
                                          vx_size size);
VX_API_ENTRY vx_status vxQueryNode(vx_node node, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseNode(vx_node *node);
VX_API_ENTRY vx_parameter vxGetParameterByIndex(vx_node node, vx_uint32 index);
VX_API_ENTRY vx_status vxSetParameterByIndex(vx_node node, vx_uint32 index, vx_reference argument);
VX_API_ENTRY vx_status vxSetParameterByReference(vx_parameter parameter, vx_reference argument);
VX_API_ENTRY vx_status vxQueryParameter(vx_parameter parameter, vx_enum attribute, void *value,
                                        vx_size size);
VX_API_ENTRY vx_status vxReleaseParameter(vx_parameter *parameter);

/* Kernels */

VX_API_ENTRY vx_kernel vxGetKernelByEnum(vx_context context, vx_enum id);
VX_API_ENTRY vx_kernel vxGetKernelByName(vx_context context, const vx_char *name);
VX_API_ENTRY vx_parameter vxGetKernelParameterByIndex(vx_kernel kernel, vx_uint32 index);
VX_API_ENTRY vx_status vxQueryKernel(vx_kernel kernel, vx_enum attribute, void *value,
                                     vx_size size);
VX_API_ENTRY vx_status vxReleaseKernel(vx_kernel *kernel);

/* User kernels, their libraries, and what their validators say of outputs */

VX_API_ENTRY vx_status vxAllocateUserKernelId(vx_context context, vx_enum *id);
VX_API_ENTRY vx_status vxAllocateUserKernelLibraryId(vx_context context, vx_enum *id);
VX_API_ENTRY vx_kernel vxAddUserKernel(vx_context context, const vx_char *name, vx_enum id,
                                       vx_kernel_f run, vx_uint32 parameter_count,
                                       vx_kernel_validate_f validate,
                                       vx_kernel_initialize_f initialize,
                                       vx_kernel_deinitialize_f deinitialize);
VX_API_ENTRY vx_status vxAddParameterToKernel(vx_kernel kernel, vx_uint32 index, vx_enum direction,
                                              vx_enum type, vx_enum state);
VX_API_ENTRY vx_status vxSetKernelAttribute(vx_kernel kernel, vx_enum attribute, const void *value,
                                            vx_size size);
VX_API_ENTRY vx_status vxFinalizeKernel(vx_kernel kernel);
VX_API_ENTRY vx_status vxRemoveKernel(vx_kernel kernel);
VX_API_ENTRY vx_status vxRegisterKernelLibrary(vx_context context, const vx_char *name,
                                               vx_publish_kernels_f publish,
                                               vx_unpublish_kernels_f unpublish);
VX_API_ENTRY vx_status vxLoadKernels(vx_context context, const vx_char *name);
VX_API_ENTRY vx_status vxUnloadKernels(vx_context context, const vx_char *name);
VX_API_ENTRY vx_status vxSetMetaFormatFromReference(vx_meta_format meta_format, vx_reference model);
VX_API_ENTRY vx_status vxSetMetaFormatAttribute(vx_meta_format meta_format, vx_enum attribute,
                                                const void *value, vx_size size);
VX_API_ENTRY vx_status vxQueryMetaFormatAttribute(vx_meta_format meta_format, vx_enum attribute,
                                                  void *value, vx_size size);

/* Images */

VX_API_ENTRY vx_image vxCreateImage(vx_context context, vx_uint32 width, vx_uint32 height,
                                    vx_df_image format);
VX_API_ENTRY vx_image vxCreateVirtualImage(vx_graph graph, vx_uint32 width, vx_uint32 height,
                                           vx_df_image format);
VX_API_ENTRY vx_image vxCreateUniformImage(vx_context context, vx_uint32 width, vx_uint32 height,
                                           vx_df_image format, const vx_pixel_value_t *value);
VX_API_ENTRY vx_image vxCreateImageFromROI(vx_image whole, const vx_rectangle_t *region);
VX_API_ENTRY vx_image vxCreateImageFromChannel(vx_image whole, vx_enum channel);
VX_API_ENTRY vx_image vxCreateImageFromHandle(vx_context context, vx_df_image format,
                                              const vx_imagepatch_addressing_t *layouts,
                                              void *const *planes, vx_enum memory_type);
VX_API_ENTRY vx_status vxSwapImageHandle(vx_image image, void *const *planes, void **old_planes,
                                         vx_size count);
VX_API_ENTRY vx_status vxCopyImagePatch(vx_image image, const vx_rectangle_t *region,
                                        vx_uint32 plane, const vx_imagepatch_addressing_t *layout,
                                        void *data, vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxMapImagePatch(vx_image image, const vx_rectangle_t *region,
                                       vx_uint32 plane, vx_map_id *id,
                                       vx_imagepatch_addressing_t *layout, void **data,
                                       vx_enum usage, vx_enum memory_type, vx_uint32 flags);
VX_API_ENTRY vx_status vxUnmapImagePatch(vx_image image, vx_map_id id);
VX_API_ENTRY void *vxFormatImagePatchAddress1d(void *data, vx_uint32 index,
                                               const vx_imagepatch_addressing_t *layout);
VX_API_ENTRY void *vxFormatImagePatchAddress2d(void *data, vx_uint32 x, vx_uint32 y,
                                               const vx_imagepatch_addressing_t *layout);
VX_API_ENTRY vx_status vxSetImagePixelValues(vx_image image, const vx_pixel_value_t *value);
VX_API_ENTRY vx_status vxGetValidRegionImage(vx_image image, vx_rectangle_t *region);
VX_API_ENTRY vx_status vxSetImageValidRectangle(vx_image image, const vx_rectangle_t *region);
VX_API_ENTRY vx_status vxSetImageAttribute(vx_image image, vx_enum attribute, const void *value,
                                           vx_size size);
VX_API_ENTRY vx_status vxQueryImage(vx_image image, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseImage(vx_image *image);

/* Tensors. The first dimension varies fastest, and strides are in bytes. */

VX_API_ENTRY vx_tensor vxCreateTensor(vx_context context, vx_size rank, const vx_size *dims,
                                      vx_enum type, vx_int8 fixed_point_position);
VX_API_ENTRY vx_tensor vxCreateVirtualTensor(vx_graph graph, vx_size rank, const vx_size *dims,
                                             vx_enum type, vx_int8 fixed_point_position);
VX_API_ENTRY vx_tensor vxCreateTensorFromView(vx_tensor whole, vx_size rank, const vx_size *start,
                                              const vx_size *end);
VX_API_ENTRY vx_tensor vxCreateTensorFromHandle(vx_context context, vx_size rank,
                                                const vx_size *dims, vx_enum type,
                                                vx_int8 fixed_point_position,
                                                const vx_size *strides, void *data,
                                                vx_enum memory_type);
VX_API_ENTRY vx_status vxSwapTensorHandle(vx_tensor tensor, void *data, void **old_data);
VX_API_ENTRY vx_object_array vxCreateImageObjectArrayFromTensor(vx_tensor tensor,
                                                                const vx_rectangle_t *region,
                                                                vx_size count, vx_size step,
                                                                vx_df_image format);
VX_API_ENTRY vx_status vxCopyTensorPatch(vx_tensor tensor, vx_size rank, const vx_size *start,
                                         const vx_size *end, const vx_size *strides, void *data,
                                         vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxMapTensorPatch(vx_tensor tensor, vx_size rank, const vx_size *start,
                                        const vx_size *end, vx_map_id *id, vx_size *strides,
                                        void **data, vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxUnmapTensorPatch(vx_tensor tensor, vx_map_id id);
VX_API_ENTRY vx_status vxQueryTensor(vx_tensor tensor, vx_enum attribute, void *value,
                                     vx_size size);
VX_API_ENTRY vx_status vxReleaseTensor(vx_tensor *tensor);

/* Scalars */

VX_API_ENTRY vx_scalar vxCreateScalar(vx_context context, vx_enum type, const void *value);
VX_API_ENTRY vx_scalar vxCreateScalarWithSize(vx_context context, vx_enum type, const void *value,
                                              vx_size size);
VX_API_ENTRY vx_scalar vxCreateVirtualScalar(vx_graph graph, vx_enum type);
VX_API_ENTRY vx_status vxCopyScalar(vx_scalar scalar, void *value, vx_enum usage,
                                    vx_enum memory_type);
VX_API_ENTRY vx_status vxCopyScalarWithSize(vx_scalar scalar, vx_size size, void *value,
                                            vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxQueryScalar(vx_scalar scalar, vx_enum attribute, void *value,
                                     vx_size size);
VX_API_ENTRY vx_status vxReleaseScalar(vx_scalar *scalar);

/* Arrays */

VX_API_ENTRY vx_array vxCreateArray(vx_context context, vx_enum type, vx_size capacity);
VX_API_ENTRY vx_array vxCreateVirtualArray(vx_graph graph, vx_enum type, vx_size capacity);
VX_API_ENTRY vx_status vxAddArrayItems(vx_array array, vx_size count, const void *data,
                                       vx_size stride);
VX_API_ENTRY vx_status vxTruncateArray(vx_array array, vx_size count);
VX_API_ENTRY vx_status vxCopyArrayRange(vx_array array, vx_size start, vx_size end, vx_size stride,
                                        void *data, vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxMapArrayRange(vx_array array, vx_size start, vx_size end, vx_map_id *id,
                                       vx_size *stride, void **data, vx_enum usage,
                                       vx_enum memory_type, vx_uint32 flags);
VX_API_ENTRY vx_status vxUnmapArrayRange(vx_array array, vx_map_id id);
VX_API_ENTRY vx_status vxQueryArray(vx_array array, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseArray(vx_array *array);
#define vxFormatArrayPointer(data, index, stride) ((vx_uint8 *)(data) + (index) * (stride))
#define vxArrayItem(type, data, index, stride) (*(type *)vxFormatArrayPointer(data, index, stride))

/* Look-up tables and distributions */

VX_API_ENTRY vx_lut vxCreateLUT(vx_context context, vx_enum type, vx_size count);
VX_API_ENTRY vx_lut vxCreateVirtualLUT(vx_graph graph, vx_enum type, vx_size count);
VX_API_ENTRY vx_status vxCopyLUT(vx_lut lut, void *data, vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxMapLUT(vx_lut lut, vx_map_id *id, void **data, vx_enum usage,
                                vx_enum memory_type, vx_bitfield flags);
VX_API_ENTRY vx_status vxUnmapLUT(vx_lut lut, vx_map_id id);
VX_API_ENTRY vx_status vxQueryLUT(vx_lut lut, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseLUT(vx_lut *lut);
VX_API_ENTRY vx_distribution vxCreateDistribution(vx_context context, vx_size bins, vx_int32 offset,
                                                  vx_uint32 range);
VX_API_ENTRY vx_distribution vxCreateVirtualDistribution(vx_graph graph, vx_size bins,
                                                         vx_int32 offset, vx_uint32 range);
VX_API_ENTRY vx_status vxCopyDistribution(vx_distribution distribution, void *data, vx_enum usage,
                                          vx_enum memory_type);
VX_API_ENTRY vx_status vxMapDistribution(vx_distribution distribution, vx_map_id *id, void **data,
                                         vx_enum usage, vx_enum memory_type, vx_bitfield flags);
VX_API_ENTRY vx_status vxUnmapDistribution(vx_distribution distribution, vx_map_id id);
VX_API_ENTRY vx_status vxQueryDistribution(vx_distribution distribution, vx_enum attribute,
                                           void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseDistribution(vx_distribution *distribution);

/* Matrices and convolutions */

VX_API_ENTRY vx_matrix vxCreateMatrix(vx_context context, vx_enum type, vx_size columns,
                                      vx_size rows);
VX_API_ENTRY vx_matrix vxCreateVirtualMatrix(vx_graph graph, vx_enum type, vx_size columns,
                                             vx_size rows);
VX_API_ENTRY vx_matrix vxCreateMatrixFromPattern(vx_context context, vx_enum pattern,
                                                 vx_size columns, vx_size rows);
VX_API_ENTRY vx_matrix vxCreateMatrixFromPatternAndOrigin(vx_context context, vx_enum pattern,
                                                          vx_size columns, vx_size rows,
                                                          vx_size origin_x, vx_size origin_y);
VX_API_ENTRY vx_status vxCopyMatrix(vx_matrix matrix, void *data, vx_enum usage,
                                    vx_enum memory_type);
VX_API_ENTRY vx_status vxQueryMatrix(vx_matrix matrix, vx_enum attribute, void *value,
                                     vx_size size);
VX_API_ENTRY vx_status vxReleaseMatrix(vx_matrix *matrix);
VX_API_ENTRY vx_convolution vxCreateConvolution(vx_context context, vx_size columns, vx_size rows);
VX_API_ENTRY vx_convolution vxCreateVirtualConvolution(vx_graph graph, vx_size columns,
                                                       vx_size rows);
VX_API_ENTRY vx_status vxCopyConvolutionCoefficients(vx_convolution convolution, void *data,
                                                     vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxSetConvolutionAttribute(vx_convolution convolution, vx_enum attribute,
                                                 const void *value, vx_size size);
VX_API_ENTRY vx_status vxQueryConvolution(vx_convolution convolution, vx_enum attribute,
                                          void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseConvolution(vx_convolution *convolution);

/* Thresholds */

VX_API_ENTRY vx_threshold vxCreateThresholdForImage(vx_context context, vx_enum type,
                                                    vx_df_image input, vx_df_image output);
VX_API_ENTRY vx_threshold vxCreateVirtualThresholdForImage(vx_graph graph, vx_enum type,
                                                           vx_df_image input, vx_df_image output);
VX_API_ENTRY vx_status vxCopyThresholdValue(vx_threshold threshold, vx_pixel_value_t *value,
                                            vx_enum usage, vx_enum memory_type);
VX_API_ENTRY vx_status vxCopyThresholdRange(vx_threshold threshold, vx_pixel_value_t *lower,
                                            vx_pixel_value_t *upper, vx_enum usage,
                                            vx_enum memory_type);
VX_API_ENTRY vx_status vxCopyThresholdOutput(vx_threshold threshold, vx_pixel_value_t *if_true,
                                             vx_pixel_value_t *if_false, vx_enum usage,
                                             vx_enum memory_type);
VX_API_ENTRY vx_status vxSetThresholdAttribute(vx_threshold threshold, vx_enum attribute,
                                               const void *value, vx_size size);
VX_API_ENTRY vx_status vxQueryThreshold(vx_threshold threshold, vx_enum attribute, void *value,
                                        vx_size size);
VX_API_ENTRY vx_status vxReleaseThreshold(vx_threshold *threshold);

/* Remaps */

VX_API_ENTRY vx_remap vxCreateRemap(vx_context context, vx_uint32 source_width,
                                    vx_uint32 source_height, vx_uint32 width, vx_uint32 height);
VX_API_ENTRY vx_remap vxCreateVirtualRemap(vx_graph graph, vx_uint32 source_width,
                                           vx_uint32 source_height, vx_uint32 width,
                                           vx_uint32 height);
VX_API_ENTRY vx_status vxCopyRemapPatch(vx_remap remap, const vx_rectangle_t *region, vx_size pitch,
                                        void *data, vx_enum type, vx_enum usage,
                                        vx_enum memory_type);
VX_API_ENTRY vx_status vxMapRemapPatch(vx_remap remap, const vx_rectangle_t *region, vx_map_id *id,
                                       vx_size *pitch, void **data, vx_enum type, vx_enum usage,
                                       vx_enum memory_type);
VX_API_ENTRY vx_status vxUnmapRemapPatch(vx_remap remap, vx_map_id id);
VX_API_ENTRY vx_status vxQueryRemap(vx_remap remap, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseRemap(vx_remap *remap);

/* Objects that hold objects */

VX_API_ENTRY vx_object_array vxCreateObjectArray(vx_context context, vx_reference model,
                                                 vx_size count);
VX_API_ENTRY vx_object_array vxCreateVirtualObjectArray(vx_graph graph, vx_reference model,
                                                        vx_size count);
VX_API_ENTRY vx_reference vxGetObjectArrayItem(vx_object_array object_array, vx_uint32 index);
VX_API_ENTRY vx_status vxQueryObjectArray(vx_object_array object_array, vx_enum attribute,
                                          void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseObjectArray(vx_object_array *object_array);
VX_API_ENTRY vx_pyramid vxCreatePyramid(vx_context context, vx_size levels, vx_float32 scale,
                                        vx_uint32 width, vx_uint32 height, vx_df_image format);
VX_API_ENTRY vx_pyramid vxCreateVirtualPyramid(vx_graph graph, vx_size levels, vx_float32 scale,
                                               vx_uint32 width, vx_uint32 height,
                                               vx_df_image format);
VX_API_ENTRY vx_image vxGetPyramidLevel(vx_pyramid pyramid, vx_uint32 level);
VX_API_ENTRY vx_status vxQueryPyramid(vx_pyramid pyramid, vx_enum attribute, void *value,
                                      vx_size size);
VX_API_ENTRY vx_status vxReleasePyramid(vx_pyramid *pyramid);
VX_API_ENTRY vx_delay vxCreateDelay(vx_context context, vx_reference model, vx_size slots);
/** The delay keeps the reference, so do not release it. `age` is zero or negative. */
VX_API_ENTRY vx_reference vxGetReferenceFromDelay(vx_delay delay, vx_int32 age);
VX_API_ENTRY vx_status vxAgeDelay(vx_delay delay);
VX_API_ENTRY vx_status vxRegisterAutoAging(vx_graph graph, vx_delay delay);
VX_API_ENTRY vx_status vxQueryDelay(vx_delay delay, vx_enum attribute, void *value, vx_size size);
VX_API_ENTRY vx_status vxReleaseDelay(vx_delay *delay);

#ifdef __cplusplus
}
#endif

#endif
