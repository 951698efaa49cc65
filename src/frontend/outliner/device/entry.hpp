// The function that OpenCL launches. It fills in a kernel's object from its parameters, and calls
// it.
#pragma once

#include "frontend/outliner/device/members.hpp"
#include "printer/print.hpp"

namespace kernelbind::outliner {

/// What a parameter takes from the host's object.
struct ParameterSource {
  const Member *member = nullptr;
  const char *kind = nullptr; ///< A sycl::detail::argument_kind.
};

struct Entry {
  printer::Kernel kernel;
  std::vector<ParameterSource> sources; ///< For each parameter. They point into the members.
};

/// Adds the function to the module of `run`, which takes the object's address.
Entry build_entry(const Unit &unit, const KernelUse &kernel, const std::string &name,
                  const std::vector<Member> &members, llvm::Function &run);

} // namespace kernelbind::outliner
