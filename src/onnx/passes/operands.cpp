#include "onnx/passes/operands.hpp"

#include <algorithm>

namespace kernelbind::onnx {

std::optional<StridedOperand> StridedOperand::find(const Call &call, const std::string &name) {
  StridedOperand operand;
  operand.offset_ = name + "_offset";
  if (!call.has(operand.offset_) ||
      (name == "output" && call.has("residual") && call.buffer("residual")))
    return std::nullopt;
  const auto size = [&](const std::string &argument) { return call.integer(argument); };
  if (call.has(name + "_pitch")) {
    operand.strides_ = {name + "_pitch", ""};
    operand.point =
        variables_for(name == "input" ? Shape{size("input_n") * size("input_h") * size("input_w"),
                                              size("input_c")}
                                      : Shape{output_pixels(call), size("filt_k")});
  } else if (call.entry == strided_product) {
    operand.strides_ = {name + "_batch", name + "_head", name + "_row", name + "_column"};
    operand.point = variables_for({size("batch"), size("heads"), size(name == "A" ? "M" : "K"),
                                   size(name == "A" ? "K" : "N")});
  } else {
    return std::nullopt;
  }
  return operand;
}

Index StridedOperand::place(const Call &call) const {
  Index place = call.integer(offset_);
  for (std::size_t axis = 0; axis < point.size(); ++axis)
    place = place + point[axis] * (strides_[axis].empty() ? 1 : call.integer(strides_[axis]));
  return place;
}

bool StridedOperand::move_to(Call &call, const Index &new_place) const {
  const Linear sum(new_place);
  if (!std::ranges::all_of(sum.factors, [](const auto &term) {
        return term.first->kind == Term::Kind::Variable && term.second > 0;
      }))
    return false;
  Shape strides;
  for (const Index &each : point)
    strides.push_back(sum.factor_of(each));
  const std::int64_t length = extent_of(point.back());
  const bool is_contiguous = length == 1 || strides.back() == 1;
  if (strides_.back().empty()) {
    if (extent_of(point[0]) == 1)
      strides[0] = length;
    // Channels that came in whole vectors must still do.
    constexpr std::int64_t vector = 8;
    const bool loses_alignment = length % vector == 0 && (sum.constant | strides[0]) % vector != 0;
    if (!is_contiguous || strides[0] < length || loses_alignment)
      return false;
  } else if (!is_contiguous && strides[strides.size() - 2] != 1) {
    return false;
  }
  call.arguments[offset_] = sum.constant;
  for (std::size_t axis = 0; axis < point.size(); ++axis)
    if (!strides_[axis].empty())
      call.arguments[strides_[axis]] = strides[axis];
  return true;
}

} // namespace kernelbind::onnx
