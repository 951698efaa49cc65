// Gives a plan's tensors their buffers.
#pragma once

#include "onnx/call.hpp"

namespace kernelbind::onnx {

struct Placement {
  /// The slot of each intermediate tensor, and of each load of a constant.
  std::map<const Storage *, std::size_t> slots;
  std::vector<std::uint64_t> slot_bytes;
  /// The calls, after those without an entry that load their argument "constant".
  std::vector<Call> calls;
  std::uint64_t resident_bytes = 0; ///< Of the constants that stay on the device.

  std::uint64_t total_bytes() const;
};

/// Tensors that are not needed at the same time share a slot. The result is over the budget only
/// if it is the least that can be done.
Placement place(const std::vector<Call> &calls, std::optional<std::uint64_t> budget);

} // namespace kernelbind::onnx
