#include "printer/lower/lower.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Operator.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// How often a block that jumps to itself runs, if Clang made it for an array of at most 16.
std::optional<std::uint64_t> rounds_of(BasicBlock &block) {
  const auto *branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!block.getName().starts_with("array") || !branch || !branch->isConditional() ||
      branch->getSuccessor(1) != &block || !hasSingleElement(block.phis()) ||
      pred_size(&block) != 2)
    return std::nullopt;
  const auto &current = cast<PHINode>(block.front());
  const auto *test = dyn_cast<ICmpInst>(branch->getCondition());
  const Value *first = current.getIncomingValue(current.getIncomingBlock(0) == &block);
  const Value *next = current.getIncomingValueForBlock(&block);
  if (!test || test->getPredicate() != CmpInst::ICMP_EQ || test->getOperand(0) != next)
    return std::nullopt;
  // A value as a base and a constant.
  const auto parts = [&](const Value *value) -> std::pair<const Value *, std::int64_t> {
    if (APInt offset(64, 0); value->getType()->isPointerTy()) {
      const Value *base = value->stripAndAccumulateConstantOffsets(
          block.getModule()->getDataLayout(), offset, true);
      return {base, offset.getSExtValue()};
    }
    const auto *sum = dyn_cast<AddOperator>(value);
    const auto *number = dyn_cast<ConstantInt>(sum ? sum->getOperand(1) : value);
    if (!number)
      return {value, 0};
    return {sum ? sum->getOperand(0) : nullptr, number->getSExtValue()};
  };
  const auto [base, begin] = parts(first);
  const auto [end_base, end] = parts(test->getOperand(1));
  const auto [stepped, step] = parts(next);
  if (base != end_base || stepped != &current || step == 0 || (end - begin) % step != 0)
    return std::nullopt;
  const std::int64_t rounds = (end - begin) / step;
  return rounds > 0 && rounds <= 16 ? std::optional<std::uint64_t>(rounds) : std::nullopt;
}

} // namespace

void unroll_array_loops(Function &function) {
  for (BasicBlock &block : function) {
    const std::optional<std::uint64_t> rounds = rounds_of(block);
    if (!rounds)
      continue;
    auto &current = cast<PHINode>(block.front());
    Instruction *branch = block.getTerminator();
    SmallVector<Instruction *> body;
    for (Instruction &instruction : make_range(std::next(block.begin()), branch->getIterator()))
      body.push_back(&instruction);
    // The copies come first, so that what follows the loop sees the last round.
    IRBuilder<> builder(body.front());
    Value *value = current.getIncomingValue(current.getIncomingBlock(0) == &block);
    for (std::uint64_t round = 1; round < *rounds; ++round) {
      SmallDenseMap<Value *, Value *> copies{{&current, value}};
      for (Instruction *original : body) {
        builder.SetCurrentDebugLocation(original->getDebugLoc());
        Instruction *copy = builder.Insert(original->clone());
        for (Use &operand : copy->operands())
          if (Value *same = copies.lookup(operand))
            operand.set(same);
        copies[original] = copy;
      }
      value = copies.lookup(current.getIncomingValueForBlock(&block));
    }
    current.replaceAllUsesWith(value);
    current.eraseFromParent();
    IRBuilder<>(branch).CreateBr(branch->getSuccessor(0));
    branch->eraseFromParent();
  }
}

} // namespace kernelbind::printer
