// Collects a plan's calls, one or a few for each node, and moves tensors into the layouts that
// built-ins need. The passes fuse them afterwards.
#pragma once

#include "onnx/calls/call.hpp"

#include <set>

namespace kernelbind::onnx {

/// A tensor's element at a point.
using Formula = std::function<Expr(const Point &)>;

class Builder {
public:
  /// `constant_bytes` is the size of the model's constants. It sets the limit on computed ones.
  Builder(bool channels_last, std::uint64_t constant_bytes);

  static Value constant(TensorPtr tensor);
  static Value constant(Tensor tensor);
  /// Zeros, for a constant that is about to be computed. Refuses it past that limit.
  Tensor reserve(Element type, const Shape &shape);
  /// The buffer of a table that was computed, which counts towards the same limit.
  template <class T>
  StoragePtr stored(Element type, const std::vector<T> &values) {
    count_constant(type, {std::ssize(values)});
    return constant(Tensor::of(type, values)).storage;
  }
  /// The elements of a constant, or of an input whose value is given, in planar order.
  TensorPtr elements(const Value &value);

  static Value fresh(Element type, const View &dense);
  /// Appends a call that writes `result`, and returns that.
  Value add(Call call, const Value &result);
  /// The tensor with these elements, laid out as `dense`. It is a constant if it can be computed
  /// now. The formula's value is converted to `type`.
  Value compute(Element type, const View &dense, const Formula &formula);
  /// The loop that writes a formula to a view.
  static Loop loop_for(const View &target, const Formula &formula);
  /// Appends a copy. `to` must be a view of a value from fresh().
  void copy(const Value &from, const Value &to);

  /// The same tensor with no gaps, and copied only if need be.
  Value in_order(const Value &value, const Order &order);
  Value planar(const Value &value) { return in_order(value, planar_order(value.rank())); }
  Value dense(const Value &value) { return in_order(value, value.order()); }
  Value reshape(const Value &value, const Shape &shape);
  /// Not rounded to a half until it is stored as one.
  Value converted(const Value &value, Element type);

  /// Whether this plan's convolutions take channels last. A model that never asks has one layout.
  bool wants_channels_last() {
    has_asked_for_layout = true;
    return channels_last_;
  }

  std::vector<Call> calls;
  std::set<std::size_t> fixed_inputs; ///< Those whose given values were taken as constants.
  Origin origin;                      ///< The current node.
  bool has_asked_for_layout = false;
  bool saves_memory = false; ///< The plan is for a tight budget.

private:
  struct Copy {
    Value from, to;
  };

  void count_constant(Element type, const Shape &shape);
  Value rearranged(const Value &value, const Order &order);

  bool channels_last_;
  std::uint64_t spare_bytes_;
  std::multimap<const Storage *, Copy> copies_;
};

} // namespace kernelbind::onnx
