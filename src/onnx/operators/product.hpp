// The shapes of a matrix product, as NumPy has them.
#pragma once

#include "onnx/calls/builder.hpp"

namespace kernelbind::onnx {

struct Product {
  /// Gives vectors a second axis, and a batch that shares its right operand becomes more rows.
  Product(Builder &builder, const Value &a, const Value &b);

  /// `left` or `right` with each matrix of the batch, as the last two axes.
  Value whole_batch(const Value &operand) const;

  Value left, right;
  Shape batch, result;
  std::int64_t rows = 0, columns = 0, depth = 0;
};

} // namespace kernelbind::onnx
