// Calls of built-ins that are launched as one kernel. <kernelbind/network_abi.h> has their tables.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace kernelbind::ir {

struct Operand {
  enum class Kind { Null, Scalar, Parameter, Constant, Slot };
  Kind kind = Kind::Null;
  std::uint32_t value = 0; ///< A scalar's bits, or an index.
};

struct Step {
  std::string label;
  std::string entry;              ///< Empty for the load of a constant into a slot.
  std::vector<std::size_t> range; ///< Empty where it follows from the operands.
  std::vector<Operand> operands;
};

struct Plan {
  std::string name;
  /// A device uses the plan if it has more than the reference kernel for this entry. May be empty.
  std::string key_entry;
  std::vector<Step> steps;
  std::vector<std::uint64_t> slot_bytes;
};

struct Network {
  struct Constant {
    std::uint64_t offset, size;
  };

  std::vector<std::uint64_t> parameter_bytes;
  std::shared_ptr<const std::string> bytes;
  std::vector<Constant> constants;
  std::vector<Plan> plans;
  std::size_t default_plan = 0;
  bool has_budget = false;
};

} // namespace kernelbind::ir
