#include "onnx/operators/product.hpp"

namespace kernelbind::onnx {
namespace {

Shape batch_of(const Value &matrices) { return {matrices.shape.begin(), matrices.shape.end() - 2}; }

} // namespace

Product::Product(Builder &builder, const Value &a, const Value &b)
    : left(a.rank() == 1 ? builder.reshape(a, {1, a.shape[0]}) : a),
      right(b.rank() == 1 ? builder.reshape(b, {b.shape[0], 1}) : b) {
  if (a.rank() == 0 || b.rank() == 0 || left.shape.back() != right.shape[right.rank() - 2])
    refuse("[{}] cannot be multiplied by [{}]", fmt::join(a.shape, ", "), fmt::join(b.shape, ", "));
  rows = left.shape[left.rank() - 2];
  depth = left.shape.back();
  columns = right.shape.back();
  result = batch = broadcast_shapes(batch_of(left), batch_of(right));
  if (a.rank() > 1)
    result.push_back(rows);
  if (b.rank() > 1)
    result.push_back(columns);
  if (count_of(batch_of(right)) == 1) {
    rows *= count_of(batch);
    batch.clear();
    left = builder.reshape(left, {rows, depth});
    right = builder.reshape(right, {depth, columns});
  }
}

Value Product::whole_batch(const Value &operand) const {
  Shape shape = batch;
  shape.insert(shape.end(), operand.shape.end() - 2, operand.shape.end());
  return operand.seen_as(operand.broadcast(shape));
}

} // namespace kernelbind::onnx
