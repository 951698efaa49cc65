// Calls of built-ins and of generated kernels that are launched as one kernel.
// <kernelbind/network_abi.h> has their tables.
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
  /// A built-in. A step with neither this nor a kernel loads a constant into a slot.
  std::string entry;
  std::vector<std::size_t> range; ///< Empty where it follows from the operands.
  std::vector<Operand> operands;
  /// One of the plan's source. Its parameters are buffers and `int`s, and it requires a work-group
  /// size.
  std::string kernel = {};
};

struct Plan {
  enum class Devices { Any, Cpus, Gpus };

  std::string name;
  /// A device uses the plan if it has more than the reference kernel for this entry. May be empty.
  std::string key_entry;
  std::vector<Step> steps;
  std::vector<std::uint64_t> slot_bytes;
  Devices devices = Devices::Any; ///< No others use it.
  std::string source = {};        ///< OpenCL C. May be empty.
  std::string source_file = {};   ///< The file of the program that the driver makes of the source.
};

struct Network {
  struct Constant {
    /// What its upload does, so that plans of two precisions share their weights.
    enum class Conversion { None, HalfToFloat, FloatToHalf };

    std::uint64_t offset, size; ///< As stored.
    Conversion conversion = Conversion::None;
  };

  std::vector<std::uint64_t> parameter_bytes;
  std::shared_ptr<const std::string> bytes;
  std::vector<Constant> constants;
  std::vector<Plan> plans;
  std::size_t default_plan = 0;
  bool has_budget = false;
};

} // namespace kernelbind::ir
