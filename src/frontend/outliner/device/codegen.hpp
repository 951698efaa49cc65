// LLVM's IR for the kernels and what they call. The host's code is never compiled.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"

#include <llvm/IR/Module.h>

namespace kernelbind::outliner {

struct DeviceCode {
  std::unique_ptr<llvm::Module> module;  ///< Null after an error.
  std::vector<llvm::Function *> entries; ///< For each kernel. It takes the object's address.
};

/// A variable that the host may write or initialise is only declared. This changes the linkage of
/// the tree's declarations.
DeviceCode generate_code(const Unit &unit, const std::vector<KernelUse> &kernels,
                         llvm::LLVMContext &context);

} // namespace kernelbind::outliner
