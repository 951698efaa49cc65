#include "onnx/calls/call.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace kernelbind::onnx {

Index place_at(const View &view, const Point &point) {
  Index place = view.offset;
  for (std::size_t axis = 0; axis < view.rank(); ++axis)
    if (view.shape[axis] > 1)
      place = place + point.at(point.size() - view.rank() + axis) * view.strides[axis];
  return place;
}

Origin Origin::then(const Origin &next) const {
  constexpr std::size_t most_named = 10;
  Origin joined = *this;
  for (const std::string &operation : next.operations)
    if (!llvm::is_contained(joined.operations, operation) && joined.operations.size() < most_named)
      joined.operations.push_back(operation);
  return joined;
}

std::string Origin::label() const {
  std::string text = node;
  for (std::size_t index = 1; index < operations.size(); ++index)
    text += " + " + operations[index];
  return text;
}

Call loop_call(const Loop &loop, const StoragePtr &output, const Origin &origin) {
  return {.entry = {}, .arguments = {}, .output = output, .origin = origin, .loop = loop};
}

std::vector<StoragePtr> inputs_of(const Call &call) {
  std::vector<StoragePtr> inputs;
  for (const auto &[name, argument] : call.arguments)
    if (const auto *storage = std::get_if<StoragePtr>(&argument); storage && *storage)
      inputs.push_back(*storage);
  if (call.loop)
    for (const Expr &each : call.loop->loads())
      if (!llvm::is_contained(inputs, each->storage))
        inputs.push_back(each->storage);
  return inputs;
}

std::vector<Call> needed_calls(std::vector<Call> calls) {
  std::set<const Storage *> needed;
  const auto is_needed = [&](const Call &call) {
    return call.output->parameter || needed.contains(call.output.get());
  };
  for (const Call &call : llvm::reverse(calls))
    if (is_needed(call))
      for (const StoragePtr &input : inputs_of(call))
        needed.insert(input.get());
  std::erase_if(calls, [&](const Call &call) { return !is_needed(call); });
  return calls;
}

std::int64_t output_pixels(const Call &call) {
  const auto along = [&](const std::string &axis, const std::string &far_side) {
    const std::int64_t padded = call.integer("padding_" + axis) + call.integer("input_" + axis) +
                                call.integer("padding_" + far_side);
    const std::int64_t reach =
        (call.integer("filt_" + axis) - 1) * call.integer("dilation_" + axis);
    return (padded - reach - 1) / call.integer("stride_" + axis) + 1;
  };
  return call.integer("input_n") * along("h", "bottom") * along("w", "right");
}

} // namespace kernelbind::onnx
