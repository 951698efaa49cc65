#include "onnx/calls/builder.hpp"

#include "onnx/loops/fold.hpp"

#include <cstring>

namespace kernelbind::onnx {

Builder::Builder(bool channels_last, std::uint64_t constant_bytes)
    : channels_last_(channels_last), spare_bytes_((std::uint64_t{2} << 30) + 16 * constant_bytes) {}

Value Builder::constant(TensorPtr tensor) {
  const View view = View::planar(tensor->shape);
  const Element type = tensor->type;
  return {view, std::make_shared<Storage>(Storage{type, view.count(), std::move(tensor)})};
}

Value Builder::constant(Tensor tensor) {
  return constant(std::make_shared<const Tensor>(std::move(tensor)));
}

void Builder::count_constant(Element type, const Shape &shape) {
  const std::uint64_t bytes = count_of(shape) * size_of(type);
  if (bytes > spare_bytes_)
    refuse("the constant {} is too large to compute", describe(type, shape));
  spare_bytes_ -= bytes;
}

Tensor Builder::reserve(Element type, const Shape &shape) {
  count_constant(type, shape);
  return Tensor::zeros(type, shape);
}

TensorPtr Builder::elements(const Value &value) {
  const TensorPtr &source = value.is_constant() ? value.storage->constant : value.storage->given;
  if (value.shape == source->shape && value.is_planar())
    return source;
  Tensor made = reserve(value.type(), value.shape);
  const std::size_t size = size_of(value.type());
  const std::int64_t row = value.rank() ? value.shape.back() : 1;
  const std::int64_t step = value.rank() ? value.strides.back() : 0;
  for (std::int64_t index = 0, count = value.count(); index < count;) {
    std::int64_t place = place_of(value, index);
    for (const std::int64_t end = index + row; index < end; ++index, place += step)
      std::memcpy(&made.bytes[index * size], &source->bytes[place * size], size);
  }
  return std::make_shared<const Tensor>(std::move(made));
}

Value Builder::fresh(Element type, const View &dense) {
  return {dense, make_storage(type, dense.count())};
}

Value Builder::add(Call call, const Value &result) {
  if (result.count() == 0)
    refuse("its result, {}, has no elements", describe(result.type(), result.shape));
  if (call.loop)
    call.loop = call.loop->simplified();
  call.origin = origin;
  call.output = result.storage;
  result.storage->writer = calls.size();
  calls.push_back(std::move(call));
  return result;
}

Loop Builder::loop_for(const View &target, const Formula &formula) {
  const Point point = variables_for(target.shape);
  const Index place = place_at(target, point);
  return {variables_in({place}), place, formula(point)};
}

Value Builder::compute(Element type, const View &dense, const Formula &formula) {
  if (dense.count() == 0)
    return constant(Tensor::zeros(type, dense.shape));
  Loop loop = loop_for(dense, formula);
  loop.value = cast(computed_type(type), loop.value);
  if (!can_fold(loop))
    return add(loop_call(loop, {}, {}), fresh(type, dense));
  Tensor result = reserve(type, {dense.count()});
  fold_into(loop, result);
  if (dense.is_planar())
    result.shape = dense.shape;
  return constant(std::move(result)).seen_as(dense);
}

void Builder::copy(const Value &from, const Value &to) {
  add(loop_call(loop_for(to, std::bind_front(element, from)), {}, {}), to);
}

Value Builder::rearranged(const Value &value, const Order &order) {
  const View wanted = View::dense(value.shape, order);
  if (value.is_constant())
    return constant(elements(value.seen_as(value.transposed(order)))).seen_as(wanted);
  Value made = fresh(value.type(), wanted);
  copy(value, made);
  calls.back().origin = origin.copy();
  return made;
}

Value Builder::in_order(const Value &value, const Order &order) {
  if (value.is_dense(order))
    return value;
  for (auto [known, end] = copies_.equal_range(value.storage.get()); known != end; ++known)
    if (known->second.from.has_layout_of(value) && known->second.to.is_dense(order))
      return known->second.to;
  return copies_.emplace(value.storage.get(), Copy{value, rearranged(value, order)})->second.to;
}

Value Builder::reshape(const Value &value, const Shape &shape) {
  if (const auto view = value.reshaped(shape))
    return value.seen_as(*view);
  return planar(value).seen_as(View::planar(shape));
}

Value Builder::converted(const Value &value, Element type) {
  return value.type() == type ? value
                              : compute(type, View::dense(value.shape, value.order()),
                                        std::bind_front(element, value));
}

} // namespace kernelbind::onnx
