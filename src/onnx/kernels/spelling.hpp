// OpenCL C for values of any type and number of lanes. A narrow integer is computed in an `int`.
#pragma once

#include "onnx/loops/formula.hpp"

namespace kernelbind::onnx {

/// A value's type in a kernel.
struct Lanes {
  Element type;
  int width = 1;

  std::string name() const;
  /// The unsigned type of the same size.
  std::string unsigned_name() const;
};

/// The type of a buffer's elements.
std::string buffer_type(Element type);
std::string literal_text(const Expr &literal);
std::string conversion(const std::string &value, Element from, Lanes to);
/// Brings a result in an `int` into the range of a narrow type.
std::string wrapped(const std::string &value, Lanes to);

/// Neighbouring elements of a buffer, from `place` on.
struct Access {
  std::string buffer, place;
  Element type; ///< In the buffer.
  int width = 1;
  bool is_aligned = false; ///< To the size of all the lanes.

  std::string load() const;
  std::string store(const std::string &value) const;
};

/// The macro that `call_text` uses.
std::string definition_of(const Function &function, Element type);
std::string call_text(const Function &function, Lanes type, std::vector<std::string> operands);

/// What all the kernels of a program need before them.
extern const std::string_view program_preamble;

} // namespace kernelbind::onnx
