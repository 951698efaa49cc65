// Formulas that are built of several functions, as exporters also spell them out.
#pragma once

#include "onnx/loops/formula.hpp"

#include <cmath>
#include <numbers>

namespace kernelbind::onnx {

inline Expr gelu(const Expr &x) {
  return 0.5 * x * (1 + call("Erf", {x * (1 / std::numbers::sqrt2)}));
}

inline Expr gelu_by_tanh(const Expr &x) {
  const double slope = std::sqrt(2 / std::numbers::pi);
  return 0.5 * x * (1 + call("Tanh", {slope * (x + 0.044715 * x * x * x)}));
}

/// The usual powers are products or roots, which are quicker and no less exact.
inline Expr power(const Expr &x, const Expr &y) {
  const std::optional<double> exponent = literal_value(y);
  return exponent == 1      ? x
         : exponent == 2    ? x * x
         : exponent == 3    ? x * x * x
         : exponent == 0.5  ? call("Sqrt", {x})
         : exponent == -0.5 ? 1 / call("Sqrt", {x})
         : exponent == -1   ? 1 / x
                            : call("power", {x, y});
}

} // namespace kernelbind::onnx
