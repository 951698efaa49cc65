// The scalar types of OpenCL C, between their bytes and the values of expressions.
#pragma once

#include "formats/registry/expression.hpp"

namespace kernelbind::builtins {

struct Scalar {
  std::string_view name;
  size_t size;
  bool is_real, is_signed;
  format::Value (*load)(const void *bytes);
  /// Integers wrap, and reals round to nearest even.
  void (*store)(const format::Value &value, void *bytes);
};

/// Throws if there is no such type.
const Scalar &find_scalar(std::string_view name);

} // namespace kernelbind::builtins
