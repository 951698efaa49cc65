// Where a tensor's elements lie in a buffer. Transposing, slicing and broadcasting only change
// this.
#pragma once

#include "onnx/model/tensor.hpp"

#include <optional>

namespace kernelbind::onnx {

/// Axes, from the slowest in memory to the fastest.
using Order = std::vector<std::size_t>;

Order planar_order(std::size_t rank);
inline const Order channels_last_order{0, 2, 3, 1};

struct View {
  Shape shape;
  Shape strides;
  std::int64_t offset = 0;

  /// With no gaps, from the start of a buffer.
  static View dense(const Shape &shape, const Order &order);
  static View planar(const Shape &shape) { return dense(shape, planar_order(shape.size())); }

  std::size_t rank() const { return shape.size(); }
  std::int64_t count() const { return count_of(shape); }
  /// The axes by falling stride.
  Order order() const;
  bool is_dense(const Order &in) const { return has_layout_of(dense(shape, in)); }
  bool is_planar() const { return is_dense(planar_order(rank())); }
  bool has_layout_of(const View &other) const;

  View transposed(const Order &axes) const;
  View broadcast(const Shape &to) const;
  View sliced(std::size_t axis, std::int64_t start, std::int64_t size, std::int64_t step = 1) const;
  /// None if the elements would have to move.
  std::optional<View> reshaped(const Shape &to) const;
};

/// Refuses shapes that do not broadcast.
Shape broadcast_shapes(const Shape &a, const Shape &b);

/// Views of one shape, with as few axes as walk them in `order`, and the fastest first.
std::vector<View> merge_axes(const std::vector<View> &views, const Order &order);

/// The place of the element that comes at `index` in planar order.
std::int64_t place_of(const View &view, std::int64_t index);

/// A dense view as outer x extent x inner, around neighbouring axes of its order.
struct SplitShape {
  std::int64_t outer = 1, extent = 1, inner = 1;
};
SplitShape split_shape(const Shape &shape, const Order &order, std::size_t first,
                       std::size_t count = 1);

} // namespace kernelbind::onnx
