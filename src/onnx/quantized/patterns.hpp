// Finds the 8-bit work in a graph of float operators between DequantizeLinear and QuantizeLinear.
//
// Each node still gives its float result, but with a note of how to get that from bytes. A
// QuantizeLinear goes by the note, so the float steps are dropped unless something else reads them.
#pragma once

#include "onnx/operators/operators.hpp"
#include "onnx/quantized/layer.hpp"

#include <array>

namespace kernelbind::onnx {

class QuantizedPatterns {
public:
  /// Stands in for `known.lower`, for each node in order.
  Value lower(const Operator &known, const NodeContext &op);
  /// Folds each sum of bytes into the layer before it. The model's outputs must be known by now.
  void fuse_sums(std::vector<Call> &calls) const;

private:
  using Addends = std::array<Quantized, 2>;

  /// A float result that is quicker to get quantised.
  struct Pending {
    std::variant<IntegerLayer, Addends> work;
    Origin origin;
    Bounds bounds = {};
  };

  struct Sum {
    Addends addends;
    Quantized total;
    Bounds bounds;
  };

  /// The bytes behind an input, if their quantisation is fixed.
  const Quantized *bytes_of(const NodeContext &op, std::size_t index) const;
  NodeContext with_real_constants(const NodeContext &op);

  Value note(const NodeContext &op, const Quantized &tensor);
  std::optional<Value> quantize_from_bytes(const NodeContext &op);
  std::optional<Value> move_bytes(const Operator &known, const NodeContext &op);
  std::optional<Value> lower_layer(const NodeContext &op);
  std::optional<Value> lower_quantized_add(const NodeContext &op);
  Value add_bytes(Builder &builder, const Addends &addends, const Quantization &how,
                  const Bounds &bounds);
  bool take_bias(IntegerLayer &layer, const NodeContext &op) const;
  void note_clip(const NodeContext &op);
  void note_sum(const NodeContext &op);

  // By the names of float tensors.
  std::map<std::string, Quantized> dequantized_;
  std::map<std::string, Value> real_constants_;
  std::map<std::string, Pending> pending_;

  std::vector<Sum> sums_;
  Quantized dynamic_; ///< The three outputs of the latest DynamicQuantizeLinear.
};

} // namespace kernelbind::onnx
