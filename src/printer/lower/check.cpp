#include "printer/lower/built_ins.hpp"
#include "printer/lower/lower.hpp"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

std::string call_fault(const CallBase &call) {
  if (call.isInlineAsm())
    return "a kernel cannot have inline assembly";
  const Function *callee = call.getCalledFunction();
  if (!callee)
    return "a kernel cannot call a virtual function, or one through a pointer";
  if (built_in(*callee))
    return {};
  const StringRef symbol = callee->getName();
  const std::string name = demangle(symbol.str());
  if (!callee->isDeclaration())
    return callee->isVarArg()
               ? fmt::format(
                     "a kernel cannot call '{}', which takes a variable number of arguments", name)
               : fmt::format("a kernel cannot use recursion: '{}' leads to a call of itself", name);
  if (symbol.starts_with("__cxa_guard"))
    return "a kernel cannot have a static variable that is initialised at run time";
  if (symbol.contains("_exception") || symbol.contains("__throw_") || symbol == "__cxa_throw" ||
      symbol == "__cxa_rethrow")
    return "a kernel cannot throw an exception";
  if (StringRef(name).starts_with("operator new") ||
      StringRef(name).starts_with("operator delete") || symbol == "malloc" || symbol == "free")
    return "a kernel cannot allocate or free memory";
  if (symbol == "__assert_fail" || symbol.contains("glibcxx_assert_fail"))
    return "a kernel cannot have an assertion that may fail; remove it, or define NDEBUG";
  if (symbol.starts_with("llvm.stack"))
    return "a kernel cannot have an array whose size is not a constant";
  if (callee->isIntrinsic())
    return fmt::format("OpenCL C has nothing for the compiler's operation '{}'", name);
  return fmt::format("a kernel cannot call '{}', whose body is not in this source file", name);
}

std::string type_fault(const Type &type) {
  const Type &scalar = *type.getScalarType();
  if (scalar.isIntegerTy() && scalar.getIntegerBitWidth() > 64)
    return fmt::format("a kernel cannot use an integer of {} bits", scalar.getIntegerBitWidth());
  if (scalar.isFloatingPointTy() && !scalar.isHalfTy() && !scalar.isFloatTy() &&
      !scalar.isDoubleTy())
    return scalar.isBFloatTy() ? "a kernel cannot use __bf16"
                               : "a kernel cannot use long double or __float128";
  if (const auto *vector = dyn_cast<FixedVectorType>(&type);
      vector && (vector->getNumElements() > 16 || scalar.isPointerTy()))
    return "a kernel's vector can hold at most 16 numbers";
  return {};
}

std::string constant_fault(const Constant &constant) {
  const auto *global = dyn_cast<GlobalValue>(&constant);
  if (!global) {
    if (isa<BlockAddress>(constant))
      return "a kernel cannot take the address of a label";
    for (const Value *operand : constant.operand_values())
      if (std::string fault = constant_fault(*cast<Constant>(operand)); !fault.empty())
        return fault;
    return {};
  }
  const std::string name = demangle(global->getName().str());
  const auto *variable = dyn_cast<GlobalVariable>(global);
  if (!variable)
    return fmt::format("a kernel cannot keep the address of the function '{}'", name);
  if (global->getName().starts_with("_ZTV"))
    return "a kernel cannot keep an object that has virtual functions";
  if (variable->getAddressSpace() == static_cast<unsigned>(Space::Local))
    return {};
  if (!variable->isConstant())
    return fmt::format("a kernel cannot use the variable '{}', which is not a constant or is "
                       "initialised at run time",
                       name);
  if (!variable->hasInitializer())
    return fmt::format("a kernel cannot use '{}', whose value is not in this source file", name);
  if (variable->getInitializer()->needsRelocation())
    return fmt::format("a kernel cannot use the constant '{}', which holds addresses", name);
  return {};
}

std::string instruction_fault(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (const auto *variable = dyn_cast<AllocaInst>(&instruction);
      variable && !variable->isStaticAlloca())
    return "a kernel cannot have an array whose size is not a constant";
  if (instruction.isAtomic())
    return "a kernel cannot use the host's atomic operations; use those of SYCL or OpenCL";
  std::string fault = type_fault(*instruction.getType());
  if (fault.empty() && call)
    fault = call_fault(*call);
  for (const Use &operand : call ? call->args() : instruction.operands()) {
    if (fault.empty())
      fault = type_fault(*operand->getType());
    if (const auto *constant = dyn_cast<Constant>(operand); constant && fault.empty())
      fault = constant_fault(*constant);
  }
  return fault;
}

} // namespace

const DILocation *location_of(const Instruction &instruction) {
  const Instruction *near = &instruction;
  for (int steps = 0; near && steps < 16; ++steps) {
    if (const DILocation *location = near->getDebugLoc().get(); location && location->getLine())
      return location;
    near = near->user_empty() ? near->getNextNode() : cast<Instruction>(*near->user_begin());
  }
  return nullptr;
}

void check(const Function &kernel, Faults &faults) {
  // A call says more than the types and variables around it, so those wait until calls are mended.
  Faults others;
  for (const Instruction &instruction : instructions(kernel))
    if (std::string fault = instruction_fault(instruction); !fault.empty())
      (isa<CallBase>(instruction) ? faults : others)
          .push_back({location_of(instruction), std::move(fault)});
  if (faults.empty())
    faults = std::move(others);
}

} // namespace kernelbind::printer
