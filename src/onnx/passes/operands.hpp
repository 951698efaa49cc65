// The operands that built-ins take with an offset and strides.
#pragma once

#include "onnx/calls/call.hpp"

namespace kernelbind::onnx {

class StridedOperand {
public:
  /// None if the call takes that argument only with no gaps. "output" is its output.
  static std::optional<StridedOperand> find(const Call &call, const std::string &name);

  /// Where the call has the element at `point`.
  Index place(const Call &call) const;
  /// Gives the operand other places. Returns false, and changes nothing, if the built-in cannot
  /// take them, or only slowly.
  bool move_to(Call &call, const Index &place) const;

  Point point; ///< A variable for each axis.

private:
  std::string offset_;
  std::vector<std::string> strides_; ///< The arguments. An axis with none has a stride of 1.
};

} // namespace kernelbind::onnx
