// A convolution or matrix product of bytes, before it is known what becomes of its sums.
#pragma once

#include "onnx/operators/product.hpp"
#include "onnx/operators/window.hpp"
#include "onnx/quantized/quantization.hpp"

#include <cmath>

namespace kernelbind::onnx {

/// What a ReLU or a Clip limits a real to.
struct Bounds {
  float least = -INFINITY, most = INFINITY;
};

/// The arguments NAME_zero, NAME_min and NAME_max of the quantised layer's entry.
Arguments range_arguments(const std::string &name, const Quantization &how, const Bounds &bounds);

class IntegerLayer {
public:
  /// None if the input is not quantised per tensor, or the weights not per tensor or per filter.
  /// Only real() and requantized() need scales, which must be constants.
  static std::optional<IntegerLayer> convolution(const NodeContext &op, const Quantized &input,
                                                 const Quantized &weights);
  /// With transA, transB and alpha, if the node has them.
  static std::optional<IntegerLayer> product(const NodeContext &op, const Quantized &a,
                                             const Quantized &b);

  /// The real value of 1 in each filter's sum.
  std::vector<float> units(Builder &builder) const;
  std::int64_t filters() const { return std::get<std::int64_t>(arguments_.at("filt_k")); }

  /// Whether some input could take a sum past 32 bits, where it wraps.
  bool may_overflow(Builder &builder) const;

  Value sums(Builder &builder) const;
  Value real(Builder &builder) const;
  /// `how` must be per tensor.
  Value requantized(Builder &builder, const Quantization &how, const Bounds &bounds) const;

  Shape bias; ///< For each filter, in its unit.

private:
  IntegerLayer(Quantized input, Quantized weights, Arguments arguments);

  Value call_pitched(Builder &builder, std::string_view entry, Element type,
                     Arguments arguments) const;
  /// PoCL's entry for the layer, if that gives what ONNX asks for.
  std::optional<Call> pocls_call(Builder &builder, const std::vector<float> &multipliers,
                                 const Quantization &how, const Bounds &bounds) const;
  Call planar_call(Builder &builder, const std::vector<float> &multipliers,
                   const Quantization &how) const;
  /// Slow, but it copies no planar operand, and needs no bias or buffer for a zero point.
  Value lean_product(Builder &builder, std::vector<float> multipliers,
                     const Quantization &how) const;
  Value add(Builder &builder, Call call, Element type, const Order &order) const;

  /// The input is an image, and the weights' scale and zero point are lists over the filters.
  Quantized input_, weights_;
  Arguments arguments_; ///< The sizes, and the weights.
  float alpha_ = 1;
  std::optional<Window> window_;
  std::optional<Product> product_;
  /// For a product: where it has each sum, and which filter's that is.
  View result_, filter_of_;
};

/// The QGemm of com.microsoft.
Value lower_quantized_gemm(const NodeContext &op);

} // namespace kernelbind::onnx
