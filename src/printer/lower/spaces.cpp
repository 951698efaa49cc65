#include "printer/lower/lower.hpp"
#include "printer/lower/mixed_pointers.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <array>
#include <bit>

namespace kernelbind::printer {
namespace {

using namespace llvm;

constexpr SpaceSet only(Space space) { return 1u << static_cast<unsigned>(space); }
/// A number from the host. If it is an address, it is a global one.
constexpr SpaceSet from_host = 1u << space_count;

class SpaceAnalysis {
public:
  explicit SpaceAnalysis(Function &kernel) {
    const ReversePostOrderTraversal<Function *> blocks(&kernel);
    for (const BasicBlock *block : blocks)
      for (const Instruction &instruction : *block)
        find_variables(instruction);
    // A phi's operand may come after it.
    for (const BasicBlock *block : blocks)
      for (const PHINode &phi : block->phis())
        find_variables(phi);
    for (const Argument &argument : kernel.args()) {
      const auto *pointer = dyn_cast<PointerType>(argument.getType());
      sets_[&argument] = pointer ? 1u << pointer->getAddressSpace() % space_count : from_host;
      if (argument.hasByValAttr())
        hold(&argument, from_host);
    }
    for (const Space space : {Space::Global, Space::Constant})
      in_any_[static_cast<unsigned>(space)] = in_each_[static_cast<unsigned>(space)] = from_host;
    do {
      is_changed_ = false;
      for (const BasicBlock *block : blocks)
        for (const Instruction &instruction : *block)
          if (const auto *store = dyn_cast<StoreInst>(&instruction))
            hold(store->getPointerOperand(), of(store->getValueOperand()));
          else if (const SpaceSet found = compute(instruction))
            add(sets_[&instruction], found);
    } while (is_changed_);
  }

  SpaceSet of(const Value *value) const {
    if (const auto *variable = dyn_cast<GlobalVariable>(value))
      return only(variable->getAddressSpace() == 3 ? Space::Local : Space::Constant);
    return sets_.lookup(value);
  }

  bool is_mixed(const Value *value) const {
    return value->getType()->isPointerTy() && std::popcount(of(value)) > 1;
  }

private:
  void add(SpaceSet &set, SpaceSet more) {
    is_changed_ |= (more & ~set) != 0;
    set |= more;
  }

  /// The variable that the pointer is sure to point into, or null.
  const Value *variable_of(const Value *pointer) const {
    const auto *argument = dyn_cast<Argument>(pointer);
    return isa<AllocaInst, GlobalVariable>(pointer) || (argument && argument->hasByValAttr())
               ? pointer
               : variables_.lookup(pointer);
  }

  void find_variables(const Instruction &instruction) {
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(instruction)) {
      const Value *variable = variable_of(instruction.getOperand(0));
      variables_[&instruction] = variable;
    } else if (isa<StoreInst>(instruction)) {
      escaped_.insert(variable_of(instruction.getOperand(0)));
    } else if (!isa<LoadInst, CmpInst>(instruction)) {
      for (const Value *operand : instruction.operand_values())
        escaped_.insert(variable_of(operand));
    }
  }

  void hold(const Value *pointer, SpaceSet stored) {
    const Value *variable = variable_of(pointer);
    if (variable)
      add(in_variable_[variable], stored);
    for (unsigned space = 0; space < space_count; ++space)
      if (of(pointer) >> space & 1 && escaped_.contains(variable)) {
        add(in_any_[space], stored);
        add(in_each_[space], variable ? 0 : stored);
      }
  }

  SpaceSet held(const Value *pointer) const {
    const Value *variable = variable_of(pointer);
    SpaceSet set = in_variable_.lookup(variable);
    for (unsigned space = 0; space < space_count; ++space)
      if (of(pointer) >> space & 1 && escaped_.contains(variable))
        set |= (variable ? in_each_ : in_any_)[space];
    return set;
  }

  /// For a pointer that is made of bytes.
  static SpaceSet as_pointer(SpaceSet set, unsigned declared) {
    if (declared < space_count && declared != static_cast<unsigned>(Space::Global))
      return 1u << declared;
    set = set & from_host ? (set & ~from_host) | only(Space::Global) : set;
    // A constant of C++ is global to Clang.
    return declared < space_count ? set & (only(Space::Global) | only(Space::Constant)) : set;
  }

  SpaceSet compute(const Instruction &instruction) {
    const Type *type = instruction.getType();
    if (isa<AllocaInst>(instruction))
      return only(Space::Private);
    if (type->isIntOrIntVectorTy(1) || type->isVoidTy())
      return 0;
    if (isa<GetElementPtrInst>(instruction))
      return of(instruction.getOperand(0));
    if (instruction.getOpcode() == Instruction::Sub &&
        all_of(instruction.operand_values(),
               [](const Value *each) { return isa<PtrToIntInst>(each); }))
      return 0;
    SpaceSet all = 0, of_addresses = 0;
    for (const Value *operand : instruction.operand_values()) {
      // A load or an atomic operation gives what the memory held.
      const bool is_read =
          isa<LoadInst, CallInst>(instruction) && operand->getType()->isPointerTy();
      const SpaceSet set = is_read ? held(operand) : of(operand);
      all |= set;
      of_addresses |= set & ~from_host ? set : 0;
    }
    if (type->isPointerTy() && !derives_pointer(instruction))
      return as_pointer(isa<IntToPtrInst>(instruction) && isa<Constant>(instruction.getOperand(0))
                            ? from_host
                            : all,
                        type->getPointerAddressSpace());
    // What is added to an address is a distance.
    return isa<BinaryOperator>(instruction) && of_addresses ? of_addresses : all;
  }

  DenseMap<const Value *, SpaceSet> sets_, in_variable_;
  DenseMap<const Value *, const Value *> variables_;
  /// The variables that a pointer of unknown origin may reach, and null for such a pointer.
  DenseSet<const Value *> escaped_{nullptr};
  /// What some place in a space may hold, and what was stored there at a place that is not known.
  std::array<SpaceSet, space_count> in_any_{}, in_each_{};
  bool is_changed_ = false;
};

void expand_constant_expressions(Function &kernel) {
  std::vector<Instruction *> pending;
  for (Instruction &instruction : instructions(kernel))
    pending.push_back(&instruction);
  while (!pending.empty()) {
    Instruction *user = pending.back();
    pending.pop_back();
    auto *phi = dyn_cast<PHINode>(user);
    for (Use &operand : user->operands())
      if (const auto *constant = dyn_cast<ConstantExpr>(operand)) {
        IRBuilder<> builder(phi ? phi->getIncomingBlock(operand)->getTerminator() : user);
        pending.push_back(builder.Insert(constant->getAsInstruction()));
        if (phi)
          phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), pending.back());
        else
          operand.set(pending.back());
      }
  }
}

} // namespace

bool derives_pointer(const Value &value) {
  return value.getType()->isPointerTy() &&
         isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, FreezeInst, PHINode, SelectInst>(
             value);
}

Spaces infer_spaces(Function &kernel, Faults &faults) {
  expand_constant_expressions(kernel);
  for (bool is_split = false;; is_split = true) {
    const SpaceAnalysis analysis(kernel);
    std::vector<Instruction *> mixed;
    Spaces spaces;
    const auto note = [&](const Value &value) {
      if (const SpaceSet set = analysis.of(&value); set && value.getType()->isPointerTy())
        spaces[&value] = static_cast<Space>(std::countr_zero(set));
    };
    for (const Argument &argument : kernel.args())
      note(argument);
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel))
      for (Instruction &instruction : *block)
        if (!analysis.is_mixed(&instruction))
          note(instruction);
        else if (derives_pointer(instruction) && !is_split)
          mixed.push_back(&instruction);
        else
          faults.push_back({location_of(instruction),
                            "cannot tell which address space this pointer is in: it comes from "
                            "memory or a number that may hold pointers to more than one of global, "
                            "local, private and constant memory"});
    if (mixed.empty() || !faults.empty())
      return spaces;
    split_pointers(mixed, [&](const Value *pointer) { return analysis.of(pointer); });
  }
}

} // namespace kernelbind::printer
