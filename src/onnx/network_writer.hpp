// Puts plans into a network, in which equal constants are stored once.
#pragma once

#include "ir/module.hpp"
#include "onnx/calls/memory.hpp"

#include <unordered_map>

namespace kernelbind::onnx {

/// Gives the program of a built-in by its name.
using FindEntry = std::function<const ir::Program &(const std::string &name)>;

class NetworkWriter {
public:
  explicit NetworkWriter(const FindEntry &find_entry) : find_entry_(find_entry) {}

  /// The plan's steps and slots.
  ir::Plan write(const Placement &placement);
  void finish(ir::Network &network) const;

private:
  using Conversion = ir::Network::Constant::Conversion;

  std::uint32_t constant_index(const TensorPtr &tensor, Conversion conversion);
  ir::Operand buffer(const StoragePtr &storage, const Placement &placement);
  std::vector<ir::Operand> operands_of(const Call &call, const Placement &placement);

  const FindEntry &find_entry_;
  std::vector<TensorPtr> stored_;
  std::uint64_t stored_bytes_ = 0;
  std::unordered_map<std::string_view, std::uint64_t> offsets_;
  std::vector<ir::Network::Constant> constants_;
  std::map<std::pair<std::uint64_t, Conversion>, std::uint32_t> indices_;
};

} // namespace kernelbind::onnx
