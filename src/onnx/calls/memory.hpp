// Gives a plan's tensors their buffers.
#pragma once

#include "onnx/calls/call.hpp"

namespace kernelbind::onnx {

struct Placement {
  /// The slot of each intermediate tensor, and of each load of a constant.
  std::map<const Storage *, std::size_t> slots;
  std::vector<std::uint64_t> slot_bytes;
  /// The calls, with loads among them. A load's argument is "constant".
  std::vector<Call> calls;
  std::uint64_t resident_bytes = 0; ///< Of the constants that stay on the device.

  std::uint64_t total_bytes() const;
};

/// Tensors that are not needed at the same time share a slot. If no placement fits the budget,
/// the result is the smallest one.
Placement place(const std::vector<Call> &calls, std::optional<std::uint64_t> budget);

} // namespace kernelbind::onnx
