// The geometry that convolutions and pools share. A line is treated as an image of one row.
#pragma once

#include "onnx/operators/node_context.hpp"

namespace kernelbind::onnx {

struct Window {
  struct Axis {
    std::int64_t input = 1, size = 1, stride = 1, dilation = 1, before = 0, after = 0, output = 1;

    std::int64_t reach() const { return (size - 1) * dilation + 1; }
    /// The part of the padded input that the windows span.
    std::int64_t covered() const { return (output - 1) * stride + reach(); }
  };

  /// Reads the node's attributes. `sizes` is the window's, for each axis after the channels.
  Window(const NodeContext &op, const Shape &input, const Shape &sizes);

  /// With four axes.
  Value as_image(Builder &builder, const Value &value) const;
  Shape output_image(std::int64_t planes) const;
  /// With as many axes as the node's input.
  Value as_result(Builder &builder, const Value &image) const;

  /// The input's sizes, strides, dilations and padding.
  Arguments arguments() const;

  /// Whether PoCL's 8-bit entries can take it: they know no padding or dilation.
  bool is_plain() const;
  Value covered_part(const Value &image) const;
  Arguments plain_arguments() const;
  std::vector<std::size_t> plain_range(std::int64_t planes) const;

  std::size_t rank;
  std::int64_t images = 0, channels = 0;
  Axis down, across;
};

/// For each axis after the channels, however many: what the node's attributes say.
std::vector<Window::Axis> stated_axes(const NodeContext &op, const Shape &input,
                                      const Shape &sizes);
/// The same with the automatic padding, and the outputs.
std::vector<Window::Axis> window_axes(const NodeContext &op, const Shape &input,
                                      const Shape &sizes);
/// Those of a convolution's weights, which must agree with its kernel_shape.
Shape window_sizes(const NodeContext &op, const Value &weights);

/// A convolution's window, once its weights and groups are known to fit its input.
Window convolution_window(const NodeContext &op, const Value &input, const Value &weights);
Arguments convolution_arguments(const NodeContext &op, const Window &window, const Value &weights);
/// The sizes of a 1 x 1 convolution of images x channels x pixels.
Arguments pointwise_arguments(const Shape &input, std::int64_t filters, std::int64_t groups);

} // namespace kernelbind::onnx
