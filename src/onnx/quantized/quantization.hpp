// Tensors of integers that stand for reals, and the conversions between the two.
#pragma once

#include "onnx/operators/node_context.hpp"

namespace kernelbind::onnx {

inline constexpr std::initializer_list<Element> byte_types{Element::I8, Element::U8};

/// A real is (step - zero) * scale. Both broadcast against the tensor, and `zero` has its type.
struct Quantization {
  Value scale, zero;

  Element type() const { return zero.type(); }
  bool is_per_tensor() const { return scale.count() == 1 && zero.count() == 1; }
  /// Whether it is of bytes, with constant zero points and constant floats above 0 as its scales.
  bool is_fixed(Builder &builder) const;

  /// These are for one that is fixed and per tensor.
  float one_scale() const {
    return static_cast<float>(scale.storage->constant->real(scale.offset));
  }
  std::int64_t one_zero() const { return zero.storage->constant->integer(zero.offset); }
  /// The step for a real, as QuantizeLinear gives it.
  std::int64_t step_of(float real) const;
};

struct Quantized : Quantization {
  Value steps;

  /// With the last two axes exchanged.
  Quantized transposed() const;
};

inline std::int64_t is_unsigned(Element type) { return type == Element::U8; }

/// The zero point at `index`, or 0 if it is left out.
Value zero_point_at(const NodeContext &op, std::size_t index, Element type);
/// The constant scale at `index` and the zero point after it, which must have one element each.
Quantization per_tensor_at(const NodeContext &op, std::size_t index, Element type);
/// The bytes at `index`, and the same after them.
Quantized per_tensor_input(const NodeContext &op, std::size_t index);

/// What a QuantizeLinear node quantises with, and what a DequantizeLinear node reads.
Quantization quantization_of(const NodeContext &op);
Quantized dequantized_input(const NodeContext &op);

/// The values of a scale or zero point along one axis of a tensor. None if it varies along another.
std::optional<Value> along_axis(const Value &list, const Shape &shape, std::size_t axis);
/// The elements of a constant.
std::vector<double> numbers_of(Builder &builder, const Value &constant);

Expr real_at(const Quantized &tensor, const Point &point);
Value dequantize(Builder &builder, const Quantized &tensor);
Value quantize(Builder &builder, const View &layout, const Formula &real, const Quantization &how);
Value quantize(Builder &builder, const Value &real, const Quantization &how);
/// To `uint8`, over the range of its values and 0.
Quantized quantize_dynamically(Builder &builder, const Value &real);
/// The output of DynamicQuantizeLinear that is being lowered.
Value dynamic_output(const NodeContext &op, const Quantized &tensor);

} // namespace kernelbind::onnx
