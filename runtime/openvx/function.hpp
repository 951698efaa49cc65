// What a vision function and the framework know of each other. A function checks its arguments and
// enqueues built-ins. It reports a failure by refuse(), or by a kb::error from a launch, and the
// framework logs that under the node's name.
#pragma once

#include "support/strings.hpp"

#include <VX/vx.h>
#include <kernelbind/base.h>

#include <initializer_list>
#include <span>
#include <stdexcept>
#include <vector>

namespace kernelbind::openvx {

inline constexpr vx_size max_convolution_side = 15, max_tensor_rank = 8;
/// Of a pyramid, an object array or a delay.
inline constexpr vx_size max_items = 65536;

struct Refusal : std::runtime_error {
  Refusal(vx_status why, const std::string &message) : std::runtime_error(message), status(why) {}
  vx_status status;
};

[[noreturn, gnu::cold]] void refuse(vx_status status, const auto &...parts) {
  throw Refusal(status, concat(parts...));
}

/// An image format's four characters, such as "U008", for messages.
std::string format_name(vx_df_image format);

/// What a data object is, without its contents. What a virtual object leaves open is zero, or
/// VX_DF_IMAGE_VIRT.
struct Meta {
  vx_enum type = VX_TYPE_INVALID; ///< Such as VX_TYPE_IMAGE.
  /// Pixels of an image, of a pyramid's base or of a remap's destination. Columns and rows of a
  /// matrix or a convolution.
  vx_uint32 width = 0, height = 0;
  vx_df_image format = VX_DF_IMAGE_VIRT;        ///< Of an image, a pyramid or a threshold's input.
  vx_df_image output_format = VX_DF_IMAGE_VIRT; ///< Of a threshold.
  /// The elements of a scalar, array, table, matrix, tensor or object array, or a threshold's type.
  vx_enum item_type = VX_TYPE_INVALID;
  /// An array's capacity, a table's entries, a distribution's bins or a pyramid's levels.
  vx_size count = 0;
  vx_int32 offset = 0;                           ///< Of a table or a distribution.
  vx_uint32 range = 0;                           ///< Of a distribution.
  vx_uint32 source_width = 0, source_height = 0; ///< Of a remap.
  vx_float32 scale = 0;                          ///< Of a pyramid.
  std::vector<vx_size> dims{};                   ///< Of a tensor. The first varies fastest.
  vx_int8 fixed_point_position = 0;              ///< Of a tensor.

  bool operator==(const Meta &) const = default;
};

/// Part of a buffer, in bytes. Only an image or a tensor can have an offset, which may be odd. The
/// pixels of a row are packed, and `pitch` leads to the next row. No buffer reaches 2 GiB.
struct Plane {
  cl_mem buffer;
  cl_uint offset, pitch;
};

struct ThresholdValues {
  vx_pixel_value_t lower; ///< Also the value of a binary threshold.
  vx_pixel_value_t upper, true_value, false_value;
};

/// A node's arguments, by their index in its function's parameters.
class Call {
public:
  /// Whether an optional argument is given.
  virtual bool has(unsigned index) const = 0;
  virtual const Meta &meta(unsigned index) const = 0;
  virtual vx_border_t border() const = 0;
  /// An image's VX_IMAGE_SPACE and VX_IMAGE_RANGE.
  virtual vx_enum color_space(unsigned index) const = 0;
  virtual vx_enum channel_range(unsigned index) const = 0;
  virtual vx_rectangle_t valid_region(unsigned index) const = 0;
  virtual ThresholdValues threshold(unsigned index) const = 0;
  virtual vx_uint32 convolution_scale(unsigned index) const = 0;

  /// An input on the host: a scalar, or all of a matrix, convolution or table. That waits only if a
  /// node wrote it. A wrong size is VX_ERROR_INVALID_TYPE.
  virtual void read(unsigned index, void *data, size_t size) const = 0;
  template <class T>
  T value(unsigned index) const {
    T result{};
    read(index, &result, sizeof result);
    return result;
  }

  /// Whether the graph is being verified, and a node has yet to write this argument. Its value can
  /// then be checked only at a run.
  virtual bool is_pending(unsigned index) const = 0;

  // Only in Function::validate:

  /// Starts as meta(index). Set what the output must be. The framework gives that to a virtual
  /// object, and refuses an object that differs or is left open. An array may be larger.
  virtual Meta &output(unsigned index) = 0;

  // Only in Function::enqueue:

  /// It runs commands in order.
  virtual cl_command_queue queue() const = 0;
  /// A plane of an image, or a tensor's start.
  virtual Plane plane(unsigned index, unsigned plane_index = 0) = 0;
  /// The bytes between a tensor's neighbours in each dimension. The first is an element's size.
  virtual std::span<const vx_size> strides(unsigned index) = 0;
  /// The packed contents of any other object: a scalar, an array's items, a table, vx_uint32 bins,
  /// a matrix's or a convolution's rows, or rows of a remap's (x, y) floats. What is written to an
  /// output stays on the device until the host asks for it.
  virtual cl_mem buffer(unsigned index) = 0;
  /// One cl_ulong, which is an array's number of items. More than its capacity counts as that.
  virtual cl_mem item_count(unsigned index) = 0;
  /// At least `size` bytes with undefined contents. Each `slot` is a different buffer.
  virtual cl_mem scratch(unsigned slot, size_t size) = 0;

protected:
  ~Call() = default;
};

struct Parameter {
  vx_enum direction; ///< VX_INPUT or VX_OUTPUT.
  vx_enum type;      ///< Such as VX_TYPE_IMAGE or VX_TYPE_SCALAR.
  vx_enum state = VX_PARAMETER_STATE_REQUIRED;
};

struct Function {
  vx_enum id;       ///< Such as VX_KERNEL_ADD.
  const char *name; ///< Such as "org.khronos.openvx.add".
  std::vector<Parameter> parameters;
  /// The arguments are present, of the parameters' types, and the inputs are complete.
  void (*validate)(Call &);
  /// Enqueues without waiting, at each run. Since validate(), only contents may have changed.
  void (*enqueue)(Call &);
  /// The valid region of the output images, from the intersection of the input images' regions. It
  /// is then clipped to each output. Null keeps the intersection.
  vx_rectangle_t (*valid_region)(const Call &, vx_rectangle_t inputs) = nullptr;
};

/// All the standard functions. The folder `functions` defines it.
std::span<const Function> standard_functions();

/// An argument of make_node() or run_now(): an object, which may be null, or a value from which a
/// scalar is made, as in {VX_TYPE_ENUM, &policy}.
struct Argument {
  template <class Object>
  Argument(Object *given) : object(reinterpret_cast<vx_reference>(given)) {}
  Argument(vx_enum scalar_type, const void *scalar) : type(scalar_type), value(scalar) {}

  vx_reference object = nullptr;
  vx_enum type = VX_TYPE_INVALID;
  const void *value = nullptr;
};

/// The whole body of a vxXxxNode function.
vx_node make_node(vx_graph graph, vx_enum id, std::initializer_list<Argument> arguments) noexcept;

/// The whole body of a vxuXxx function. It uses the context's immediate border, and waits.
vx_status run_now(vx_context context, vx_enum id,
                  std::initializer_list<Argument> arguments) noexcept;

} // namespace kernelbind::openvx
