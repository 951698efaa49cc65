// A module under other build options, which leaves the original and its builds alone.
#pragma once

#include <kernelbind/abi.h>

#include <string>
#include <vector>

namespace kernelbind::tasks {

/// A copy of the tables is another module to the runtime.
class SpecialisedModule {
public:
  /// `options` follow those that the original has.
  SpecialisedModule(const kb_module &original, const std::string &options);
  SpecialisedModule(const SpecialisedModule &) = delete;
  ~SpecialisedModule() { kb_unregister_module(&module_); }

  const kb_kernel &counterpart(const kb_kernel &original) const { return kernels_[original.index]; }

private:
  void *state_ = nullptr;
  kb_module module_;
  std::vector<kb_kernel> kernels_;
};

} // namespace kernelbind::tasks
