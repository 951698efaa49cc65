// Reads the tables of <kernelbind/network_abi.h>, of either version.
#pragma once

#include "builtins/common/support.hpp"

#include <kernelbind/network_abi.h>

#include <span>

namespace kernelbind::builtins {

class NetworkTables {
public:
  /// Throws for a version that is too late.
  explicit NetworkTables(const kb_kernel &served);

  /// The one that KERNELBIND_PLAN names, or else the first that suits the queue's device.
  const kb_plan &choose_plan(cl_command_queue queue) const;

  const kb_kernel &kernel_at(uint32_t index) const { return kernel.module->kernels[index]; }
  std::span<const kb_operand> operands_of(const kb_step &step) const {
    return {step.operands,
            step.kernel == KB_NO_KERNEL ? 2 : kernel_at(step.kernel).parameter_count};
  }

  /// A constant as the device gets it. That is in `converted` unless it is as the module holds it.
  std::span<const char> contents_of(uint32_t constant, std::vector<char> &converted) const;

  const kb_kernel &kernel;
  const kb_network &network;

private:
  bool suits(uint32_t plan, cl_command_queue queue) const;

  const kb_network_2 *second_ = nullptr; ///< Null in version 1.
};

} // namespace kernelbind::builtins
