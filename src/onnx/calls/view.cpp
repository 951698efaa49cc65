#include "onnx/calls/view.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <numeric>

namespace kernelbind::onnx {

Order planar_order(std::size_t rank) {
  Order order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

View View::dense(const Shape &shape, const Order &order) {
  count_of(shape);
  View view{shape, Shape(shape.size())};
  std::int64_t stride = 1;
  for (const std::size_t axis : llvm::reverse(order)) {
    view.strides[axis] = stride;
    stride *= shape[axis];
  }
  return view;
}

Order View::order() const {
  Order order = planar_order(rank()), long_axes;
  for (const std::size_t axis : order)
    if (shape[axis] > 1)
      long_axes.push_back(axis);
  if (std::ranges::any_of(long_axes, [&](std::size_t axis) { return strides[axis] <= 0; }))
    return order;
  // The stride of an axis of one element means nothing, so it keeps its place.
  Order sorted = long_axes;
  std::ranges::sort(sorted, std::greater(), [&](std::size_t axis) { return strides[axis]; });
  for (std::size_t index = 0; index < sorted.size(); ++index)
    order[long_axes[index]] = sorted[index];
  return order;
}

bool View::has_layout_of(const View &other) const {
  if (shape != other.shape || offset != other.offset)
    return false;
  for (std::size_t axis = 0; axis < rank(); ++axis)
    if (shape[axis] > 1 && strides[axis] != other.strides[axis])
      return false;
  return true;
}

View View::transposed(const Order &axes) const {
  View view{{}, {}, offset};
  for (const std::size_t axis : axes) {
    view.shape.push_back(shape[axis]);
    view.strides.push_back(strides[axis]);
  }
  return view;
}

View View::broadcast(const Shape &to) const {
  if (broadcast_shapes(shape, to) != to)
    refuse("[{}] cannot be broadcast to [{}]", fmt::join(shape, ", "), fmt::join(to, ", "));
  View view{to, Shape(to.size()), offset};
  for (std::size_t axis = 0; axis < rank(); ++axis)
    view.strides[to.size() - rank() + axis] = shape[axis] == 1 ? 0 : strides[axis];
  return view;
}

View View::sliced(std::size_t axis, std::int64_t start, std::int64_t size,
                  std::int64_t step) const {
  View view = *this;
  view.offset += size > 0 ? start * strides[axis] : 0;
  view.shape[axis] = size;
  view.strides[axis] *= size > 1 ? step : 1;
  return view;
}

std::optional<View> View::reshaped(const Shape &to) const {
  if (count_of(to) != count())
    refuse("[{}] cannot be reshaped to [{}]", fmt::join(shape, ", "), fmt::join(to, ", "));
  if (count() == 0)
    return planar(to);
  // Each new axis must lie within one run of evenly spaced elements.
  const View runs = merge_axes({*this}, planar_order(rank())).front();
  View view{to, Shape(to.size()), offset};
  std::size_t run = 0;
  std::int64_t taken = 1;
  for (std::size_t axis = to.size(); axis-- > 0;) {
    if (to[axis] == 1)
      continue;
    view.strides[axis] = runs.strides[run] * taken;
    taken *= to[axis];
    if (runs.shape[run] % taken != 0)
      return std::nullopt;
    if (taken == runs.shape[run]) {
      ++run;
      taken = 1;
    }
  }
  return view;
}

Shape broadcast_shapes(const Shape &a, const Shape &b) {
  const Shape &shorter = a.size() < b.size() ? a : b;
  Shape result = a.size() < b.size() ? b : a;
  auto size = result.end() - std::ssize(shorter);
  for (const std::int64_t other : shorter) {
    if (*size == 1)
      *size = other;
    else if (other != 1 && other != *size)
      refuse("the shapes [{}] and [{}] do not broadcast", fmt::join(a, ", "), fmt::join(b, ", "));
    ++size;
  }
  count_of(result);
  return result;
}

std::vector<View> merge_axes(const std::vector<View> &views, const Order &order) {
  std::vector<View> merged;
  for (const View &view : views)
    merged.push_back({{}, {}, view.offset});
  for (const std::size_t axis : llvm::reverse(order)) {
    const std::int64_t size = views.front().shape[axis];
    if (size == 1)
      continue;
    bool continues = !merged.front().shape.empty();
    for (std::size_t index = 0; continues && index < views.size(); ++index)
      continues =
          views[index].strides[axis] == merged[index].strides.back() * merged[index].shape.back();
    for (std::size_t index = 0; index < views.size(); ++index) {
      if (continues) {
        merged[index].shape.back() *= size;
      } else {
        merged[index].shape.push_back(size);
        merged[index].strides.push_back(views[index].strides[axis]);
      }
    }
  }
  return merged;
}

std::int64_t place_of(const View &view, std::int64_t index) {
  std::int64_t place = view.offset;
  for (std::size_t axis = view.rank(); axis-- > 0; index /= view.shape[axis])
    place += index % view.shape[axis] * view.strides[axis];
  return place;
}

SplitShape split_shape(const Shape &shape, const Order &order, std::size_t first,
                       std::size_t count) {
  SplitShape parts;
  for (std::size_t index = 0; index < order.size(); ++index)
    (index < first           ? parts.outer
     : index < first + count ? parts.extent
                             : parts.inner) *= shape[order[index]];
  return parts;
}

} // namespace kernelbind::onnx
