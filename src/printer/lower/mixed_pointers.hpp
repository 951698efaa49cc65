// Pointers that may point into several address spaces, which OpenCL C 1.2 does not have.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instruction.h>

namespace kernelbind::printer {

/// The spaces of the addresses that a value may hold, a bit for each. Numbers have them too, as a
/// pointer may be copied as bytes.
using SpaceSet = unsigned;
constexpr unsigned space_count = 4;
using SpacesOf = llvm::function_ref<SpaceSet(const llvm::Value *)>;

/// Replaces each pointer by one for each of its spaces, and a tag that says which is meant. Each
/// must come after its operands, unless it is a phi.
void split_pointers(llvm::ArrayRef<llvm::Instruction *> mixed, SpacesOf spaces_of);

} // namespace kernelbind::printer
