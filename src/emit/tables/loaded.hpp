// A module that the generator itself can build and launch.
#pragma once

#include "ir/module.hpp"

#include <kernelbind/abi.h>
#include <llvm/Support/Allocator.h>

namespace kernelbind::emit {

/// Has in memory the tables that NAME.kb.c would have, except that kernels and built-ins keep their
/// own names. The runtime lets go of them when it is destroyed.
class LoadedModule {
public:
  explicit LoadedModule(ir::Module module);
  LoadedModule(const LoadedModule &) = delete;
  LoadedModule &operator=(const LoadedModule &) = delete;
  ~LoadedModule();

  const kb_module *handle() const { return &module_; }
  const kb_kernel *first_kernel() const { return module_.kernels; }

private:
  const ir::Module source_;
  llvm::BumpPtrAllocator memory_;
  void *state_ = nullptr;
  kb_module module_{};
};

} // namespace kernelbind::emit
