#include "printer/lower/mixed_pointers.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>

#include <array>
#include <bit>

namespace kernelbind::printer {
namespace {

using namespace llvm;

class PointerSplitter {
public:
  explicit PointerSplitter(SpacesOf spaces_of) : spaces_of_(spaces_of) {}

  void run(ArrayRef<Instruction *> mixed) {
    for (Instruction *pointer : mixed)
      create(*pointer);
    SmallSetVector<Instruction *, 8> users;
    for (Instruction *pointer : mixed) {
      connect(*pointer);
      for (User *user : pointer->users())
        if (!splits_.count(user))
          users.insert(cast<Instruction>(user));
    }
    for (Instruction *user : users)
      branch_at(*user);
    for (Instruction *pointer : mixed) {
      pointer->replaceAllUsesWith(PoisonValue::get(pointer->getType()));
      pointer->eraseFromParent();
    }
  }

private:
  struct Split {
    Value *tag = nullptr;
    std::array<Instruction *, space_count> parts{};
  };

  Value *tag_of(Value *pointer) const {
    if (Value *tag = splits_.lookup(pointer).tag)
      return tag;
    return ConstantInt::get(Type::getInt32Ty(pointer->getContext()),
                            std::countr_zero(spaces_of_(pointer)));
  }

  Value *part_of(Value *pointer, unsigned space) const {
    if (!(spaces_of_(pointer) >> space & 1))
      return Constant::getNullValue(pointer->getType());
    return splits_.count(pointer) ? splits_.lookup(pointer).parts[space] : pointer;
  }

  /// Operands other than those of a phi have been split already.
  void create(Instruction &pointer) {
    IRBuilder<> builder(&pointer);
    Split split;
    if (isa<PHINode>(pointer))
      split.tag = builder.CreatePHI(builder.getInt32Ty(), 2);
    else if (isa<SelectInst>(pointer))
      split.tag = builder.CreateSelect(pointer.getOperand(0), tag_of(pointer.getOperand(1)),
                                       tag_of(pointer.getOperand(2)));
    else
      split.tag = tag_of(pointer.getOperand(0));
    for (unsigned space = 0; space < space_count; ++space)
      if (spaces_of_(&pointer) >> space & 1)
        split.parts[space] = builder.Insert(pointer.clone(), pointer.getName());
    splits_[&pointer] = split;
  }

  void connect(Instruction &pointer) {
    const Split split = splits_.lookup(&pointer);
    for (const Use &operand : pointer.operands()) {
      if (auto *phi = dyn_cast<PHINode>(&pointer))
        cast<PHINode>(split.tag)->addIncoming(tag_of(operand), phi->getIncomingBlock(operand));
      for (unsigned space = 0; space < space_count; ++space)
        if (split.parts[space] && operand->getType()->isPointerTy())
          split.parts[space]->setOperand(operand.getOperandNo(), part_of(operand, space));
    }
  }

  void branch_at(Instruction &user) {
    const auto operand =
        find_if(user.operands(), [&](const Use &use) { return splits_.count(use); });
    if (operand == user.op_end())
      return;
    const Split split = splits_.lookup(*operand);
    BasicBlock *before = user.getParent(), *after = before->splitBasicBlock(&user);
    before->getTerminator()->eraseFromParent();
    IRBuilder<> builder(&user);
    PHINode *result = user.getType()->isVoidTy() ? nullptr : builder.CreatePHI(user.getType(), 2);
    SwitchInst *choice = nullptr;
    SmallVector<Instruction *, space_count> copies;
    for (unsigned space = 0; space < space_count; ++space) {
      if (!split.parts[space])
        continue;
      BasicBlock *block = BasicBlock::Create(user.getContext(), "", after->getParent(), after);
      if (choice)
        choice->addCase(builder.getInt32(space), block);
      else
        choice = IRBuilder<>(before).CreateSwitch(split.tag, block);
      builder.SetInsertPoint(block);
      copies.push_back(builder.Insert(user.clone()));
      copies.back()->replaceUsesOfWith(*operand, split.parts[space]);
      builder.CreateBr(after);
      if (result)
        result->addIncoming(copies.back(), block);
    }
    if (result)
      user.replaceAllUsesWith(result);
    user.eraseFromParent();
    for (Instruction *copy : copies)
      branch_at(*copy);
  }

  SpacesOf spaces_of_;
  DenseMap<const Value *, Split> splits_;
};

} // namespace

void split_pointers(ArrayRef<Instruction *> mixed, SpacesOf spaces_of) {
  PointerSplitter(spaces_of).run(mixed);
}

} // namespace kernelbind::printer
