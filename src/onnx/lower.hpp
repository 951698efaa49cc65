// A model's graph to calls of built-ins, and loops.
#pragma once

#include "onnx/model/model.hpp"
#include "onnx/passes/passes.hpp"

namespace kernelbind::onnx {

/// An input or an output.
struct Port {
  std::string name;
  Element type = Element::F32;
  Shape shape;
  bool is_output = false;
  TensorPtr given = {};  ///< An input's value in a check.
  bool is_fixed = false; ///< The plan holds for that value alone.

  std::uint64_t bytes() const { return count_of(shape) * size_of(type); }
};

/// The sizes of the dimensions that a model leaves open.
using Dimensions = std::map<std::string, std::int64_t>;

/// `given` is empty, or has a tensor for each input, which then also sets the open dimensions.
std::vector<Port> fix_inputs(const Model &model, Dimensions dimensions,
                             const std::vector<TensorPtr> &given);

/// A sentence for each output whose computed type or shape is not the declared one.
std::vector<std::string> misdeclared_outputs(const Model &model, const std::vector<Port> &ports);

struct Lowered {
  std::vector<Port> ports; ///< The inputs, then the outputs.
  std::vector<Call> calls;
  bool has_convolutions = false; ///< So another layout would give other calls.
};

/// Throws one Refusal that lists all the nodes that cannot be lowered.
Lowered lower(const Model &model, const std::vector<Port> &inputs, const Target &target);

} // namespace kernelbind::onnx
