/* OpenVX's types. */
#ifndef KERNELBIND_VX_TYPES_H
#define KERNELBIND_VX_TYPES_H

#include <VX/vx_constants.h>

#include <stddef.h>
#include <stdint.h>

/* Programs put these on their own kernels and callbacks. */
#ifndef VX_API_ENTRY
#define VX_API_ENTRY __attribute__((visibility("default")))
#endif
#ifndef VX_API_CALL
#define VX_API_CALL
#endif
#ifndef VX_CALLBACK
#define VX_CALLBACK
#endif

/* For printf. */
#define VX_FMT_SIZE "%zu"
#define VX_FMT_REF "%p"

/* Numbers */

typedef char vx_char;
typedef int8_t vx_int8;
typedef int16_t vx_int16;
typedef int32_t vx_int32, vx_enum, vx_bool, vx_status, vx_action;
typedef int64_t vx_int64;
typedef uint8_t vx_uint8;
typedef uint16_t vx_uint16;
typedef uint32_t vx_uint32, vx_bitfield, vx_df_image;
typedef uint64_t vx_uint64;
typedef float vx_float32;
typedef double vx_float64;
typedef size_t vx_size;
typedef uintptr_t vx_map_id;

/* Objects. Cast any of them to vx_reference. The tags are part of C++ functions' symbols, so they
 * are the same as in other implementations. */

/* NOLINTBEGIN(bugprone-reserved-identifier) */
typedef struct _vx_array *vx_array;
typedef struct _vx_context *vx_context;
typedef struct _vx_convolution *vx_convolution;
typedef struct _vx_delay *vx_delay;
typedef struct _vx_distribution *vx_distribution;
typedef struct _vx_graph *vx_graph;
typedef struct _vx_image *vx_image;
typedef struct _vx_kernel *vx_kernel;
typedef struct _vx_lut *vx_lut;
typedef struct _vx_matrix *vx_matrix;
typedef struct _vx_meta_format *vx_meta_format;
typedef struct _vx_node *vx_node;
typedef struct _vx_object_array *vx_object_array;
typedef struct _vx_parameter *vx_parameter;
typedef struct _vx_pyramid *vx_pyramid;
typedef struct _vx_reference *vx_reference;
typedef struct _vx_remap *vx_remap;
typedef struct _vx_scalar *vx_scalar;
typedef struct _vx_tensor_t *vx_tensor;
typedef struct _vx_threshold *vx_threshold;

/* Geometry */

/** The ends are not included. */
typedef struct _vx_rectangle_t {
  vx_uint32 start_x, start_y, end_x, end_y;
} vx_rectangle_t;

typedef struct _vx_coordinates2d_t {
  vx_uint32 x, y;
} vx_coordinates2d_t;

typedef struct _vx_coordinates2df_t {
  vx_float32 x, y;
} vx_coordinates2df_t;

typedef struct _vx_coordinates3d_t {
  vx_uint32 x, y, z;
} vx_coordinates3d_t;

typedef struct _vx_line2d_t {
  vx_float32 start_x, start_y, end_x, end_y;
} vx_line2d_t;

typedef struct _vx_keypoint_t {
  vx_int32 x, y;
  vx_float32 strength, scale, orientation;
  vx_int32 tracking_status;
  vx_float32 error;
} vx_keypoint_t;

/* Pixels */

/** Use the member for the image's format. */
typedef union _vx_pixel_value_t {
  vx_uint8 RGB[3], RGBX[4], YUV[3], U8, reserved[16];
  vx_bool U1;
  vx_int16 S16;
  vx_uint16 U16;
  vx_int32 S32;
  vx_uint32 U32;
} vx_pixel_value_t;

typedef struct _vx_border_t {
  vx_enum mode; /**< A vx_border_e. */
  vx_pixel_value_t constant_value;
} vx_border_t;

/** How part of a plane lies in memory. */
typedef struct _vx_imagepatch_addressing_t {
  vx_uint32 dim_x, dim_y;      /**< In pixels of the first plane. */
  vx_int32 stride_x, stride_y; /**< In bytes. */
  vx_uint32 scale_x, scale_y;  /**< VX_SCALE_UNITY over the step. */
  vx_uint32 step_x;            /**< How many pixels share an element of this plane. */
  vx_uint16 step_y, stride_x_bits;
} vx_imagepatch_addressing_t;
#define VX_IMAGEPATCH_ADDR_INIT {0, 0, 0, 0, 0, 0, 0, 0, 0}

/* Kernels and graphs */

/** In nanoseconds, but for `num`, which counts runs. `tmp`, `beg` and `end` are of the last run. */
typedef struct _vx_perf_t {
  vx_uint64 tmp, beg, end, sum, avg, min, num, max;
} vx_perf_t;
#define VX_PERF_INIT {0, 0, 0, 0, 0, 0, 0, 0}

typedef struct _vx_kernel_info_t {
  vx_enum enumeration;
  vx_char name[VX_MAX_KERNEL_NAME];
} vx_kernel_info_t;
/* NOLINTEND(bugprone-reserved-identifier) */

typedef void (*vx_log_callback_f)(vx_context context, vx_reference subject, vx_status status,
                                  const vx_char *text);
typedef vx_action (*vx_nodecomplete_f)(vx_node node);

typedef vx_status (*vx_kernel_f)(vx_node node, const vx_reference *arguments, vx_uint32 count);
typedef vx_kernel_f vx_kernel_initialize_f, vx_kernel_deinitialize_f;
typedef vx_status (*vx_kernel_validate_f)(vx_node node, const vx_reference *arguments,
                                          vx_uint32 count, vx_meta_format *outputs);
typedef vx_status (*vx_kernel_image_valid_rectangle_f)(vx_node node, vx_uint32 index,
                                                       const vx_rectangle_t *const *inputs,
                                                       vx_rectangle_t *const *outputs);
typedef vx_status (*vx_publish_kernels_f)(vx_context context);
typedef vx_publish_kernels_f vx_unpublish_kernels_f;

#endif
