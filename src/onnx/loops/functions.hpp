// The element-wise functions of generated kernels. One whose name is capitalised is also ONNX's
// operator of that name, with no more code than its row in functions.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace kernelbind::onnx {

struct Function {
  enum class Trait {
    Plain,
    Costly,    ///< It is worth a pass over memory not to compute it twice.
    Condition, ///< Its result is a bool.
    Wraps      ///< On integers it is computed as unsigned, since overflow must be defined.
  };

  /// What computes it on constants during generation. Without one, a kernel does.
  struct Folds {
    double (*of_reals)(const double *operands) = nullptr;
    std::int64_t (*of_integers)(const std::int64_t *operands) = nullptr;
  };

  std::string_view name;
  /// With spaces between them: the inputs, then each attribute as NAME=DEFAULT.
  std::string_view parameters;
  /// OpenCL C, in which each parameter is of the scalar or vector type T. Empty if there is none.
  std::string_view of_reals, of_integers;
  Trait trait = Trait::Plain;
  Folds folds = {};
};

std::span<const Function> all_functions();
/// Null if there is none.
const Function *find_function(std::string_view name);

} // namespace kernelbind::onnx
