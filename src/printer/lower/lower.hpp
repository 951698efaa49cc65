// Brings kernels into the small part of LLVM's IR that OpenCL C can say. The steps are in order.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

#include <string>
#include <vector>

namespace kernelbind::printer {

/// Why a kernel cannot be printed.
struct Fault {
  const llvm::DILocation *location;
  std::string message;
};
using Faults = std::vector<Fault>;

/// Where the instruction is in the source, or else where one near it is.
const llvm::DILocation *location_of(const llvm::Instruction &instruction);

/// Values that the user's code gave to variables, and the names of those.
using UserNames = std::vector<std::pair<llvm::WeakTrackingVH, std::string>>;

/// Removes what no kernel reaches, and makes the rest ready to be inlined.
void prepare(llvm::Module &module, llvm::ArrayRef<llvm::Function *> kernels,
             llvm::function_ref<bool(const llvm::Function &)> is_users);

/// Unrolls the short loops with which Clang makes, copies and destroys an array's elements. They
/// would keep the whole object in memory.
void unroll_array_loops(llvm::Function &function);

/// Inlines each call that has a body and is not recursive. Returns whether there was one.
bool inline_calls(llvm::Function &kernel, UserNames &names, Faults &faults);

/// Turns memory into values and folds constants. It neither copies nor moves a barrier, and keeps
/// the shape of loops and arithmetic, which the driver's compiler will optimise for its device.
void simplify(llvm::Module &module);

/// Gives an array that is indexed at run time a variable of its own, so that the rest of the object
/// that holds it can become values. Returns whether there was one.
bool separate_arrays(llvm::Function &kernel);

/// It must follow separate_arrays(), as it makes one pointer of an array's end and the start of the
/// next member.
void merge_equal_values(llvm::Module &module);

/// Replaces the intrinsics for which OpenCL C has no function, and values of struct or array type.
void expand_operations(llvm::Function &kernel);

/// Replaces memcpy, memmove and memset by loads and stores.
void expand_copies(llvm::Function &kernel);

/// SROA sees through a choice between two variables only if it is loaded from with no cast.
void bypass_casts(llvm::Function &kernel);

/// Leaves only loads and stores that are aligned and of a type that OpenCL C has.
void expand_accesses(llvm::Function &kernel);

/// Finds the calls, variables and types that a device cannot have.
void check(const llvm::Function &kernel, Faults &faults);

/// Numbered as in spir64.
enum class Space { Private, Global, Constant, Local };

/// A pointer that is not here is always null.
using Spaces = llvm::DenseMap<const llvm::Value *, Space>;

/// Whether it is a pointer that is made from its pointer operands.
bool derives_pointer(const llvm::Value &value);

/// Finds where each pointer points. One that may point into several spaces becomes one for each,
/// with a branch at each use. Afterwards no operand is a constant expression.
Spaces infer_spaces(llvm::Function &kernel, Faults &faults);

} // namespace kernelbind::printer
