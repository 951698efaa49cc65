// Recognises the activations that convolutions can apply, however an exporter spelled them.
#pragma once

#include "onnx/loops/formula.hpp"

namespace kernelbind::onnx {

struct Activation {
  /// As the registry numbers them. The planar convolution has those up to HardSwish.
  enum class Kind {
    None,
    Relu,
    LeakyRelu,
    Clip,
    Sigmoid,
    HardSigmoid,
    HardSwish,
    Silu,
    Gelu,
    GeluByTanh,
    Tanh
  };

  Kind kind = Kind::None;
  float a = 0, b = 0;
};

/// The activation that `formula` is of `x`, if its constants are within a relative tolerance.
std::optional<Activation> recognise_activation(const Expr &formula, const Expr &x,
                                               double tolerance);

} // namespace kernelbind::onnx
