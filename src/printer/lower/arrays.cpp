// SROA gives up on a whole object if one array in it is indexed at run time. A kernel's object
// holds its pointers and sizes, which must become values if their spaces and bounds are to be
// known.
#include "printer/lower/lower.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include <map>

namespace kernelbind::printer {
namespace {

using namespace llvm;

class ArraySeparator {
public:
  explicit ArraySeparator(AllocaInst &object)
      : object_(object), layout_(object.getModule()->getDataLayout()) {}

  bool run() {
    if (!follow() || parts_.empty() ||
        !all_of(uses_, [&](const FixedUse &use) { return fits(use); }))
      return false;
    for (auto &[begin, part] : parts_) {
      part.variable = IRBuilder<>(&object_).CreateAlloca(part.type, nullptr, object_.getName());
      part.variable->setAlignment(object_.getAlign());
      // Each access keeps the alignment that it was promised.
      if (part.padding = begin % object_.getAlign().value(); part.padding != 0) {
        Type *element = part.type;
        while (element->isArrayTy())
          element = element->getArrayElementType();
        part.variable->setAllocatedType(
            ArrayType::get(element, divideCeil(part.padding + bytes(part.type), bytes(element))));
      }
    }
    for (const FixedUse &use : uses_)
      redirect(use);
    return true;
  }

private:
  /// A use of a pointer that is `offset` bytes into the object.
  struct FixedUse {
    Use *use;
    std::uint64_t offset, size;
    std::uint64_t first; ///< The first of the `size` bytes that may be touched.
  };
  struct Part {
    Type *type = nullptr;
    AllocaInst *variable = nullptr;
    std::uint64_t padding = 0;
  };

  std::uint64_t bytes(Type *type) const { return layout_.getTypeAllocSize(type).getFixedValue(); }

  /// Notes the outermost array that holds the byte.
  bool add_array_at(std::uint64_t offset) {
    Type *type = object_.getAllocatedType();
    std::uint64_t begin = 0;
    while (auto *record = dyn_cast<StructType>(type)) {
      if (offset - begin >= bytes(record))
        return false;
      const StructLayout &members = *layout_.getStructLayout(record);
      const unsigned index = members.getElementContainingOffset(offset - begin);
      begin += members.getElementOffset(index);
      type = record->getElementType(index);
    }
    if (!type->isArrayTy() || offset - begin >= bytes(type) ||
        bytes(type) == bytes(object_.getAllocatedType()))
      return false;
    parts_[begin].type = type;
    return true;
  }

  /// Only a subscript of an array's own type is sure to stay in that array: a plain pointer may
  /// walk over the object's bytes.
  bool add_subscript(Use &use, GetElementPtrInst &step, std::uint64_t offset) {
    const SmallVector<Value *> fixed(
        step.idx_begin(),
        find_if_not(step.indices(), [](Value *index) { return isa<ConstantInt>(index); }));
    if (fixed.empty())
      return false;
    Type *whole = step.getSourceElementType();
    const std::uint64_t first = offset + layout_.getIndexedOffsetInType(whole, fixed);
    uses_.push_back({&use, offset, bytes(GetElementPtrInst::getIndexedType(whole, fixed)), first});
    return add_array_at(first);
  }

  bool follow() {
    for (SmallVector<std::pair<Value *, std::uint64_t>> pending{{&object_, 0}}; !pending.empty();) {
      const auto [pointer, offset] = pending.pop_back_val();
      for (Use &use : pointer->uses()) {
        auto *user = cast<Instruction>(use.getUser());
        auto *step = dyn_cast<GetElementPtrInst>(user);
        const auto *block = dyn_cast<MemIntrinsic>(user);
        if (APInt moved(64, 0); isa<AddrSpaceCastInst>(user) ||
                                (step && step->accumulateConstantOffset(layout_, moved))) {
          pending.emplace_back(user, offset + moved.getZExtValue());
        } else if (step) {
          if (!add_subscript(use, *step, offset))
            return false;
        } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
          uses_.push_back({&use, offset, layout_.getTypeStoreSize(getLoadStoreType(user)), offset});
        } else if (block && isa<ConstantInt>(block->getLength()) && blocks_.insert(user).second) {
          uses_.push_back(
              {&use, offset, cast<ConstantInt>(block->getLength())->getZExtValue(), offset});
        } else {
          return false;
        }
      }
    }
    return true;
  }

  using Parts = std::map<std::uint64_t, Part>;

  Parts::const_iterator part_at(std::uint64_t offset) const {
    auto part = parts_.upper_bound(offset);
    if (part == parts_.begin() || (--part, offset >= part->first + bytes(part->second.type)))
      return parts_.end();
    return part;
  }

  /// How many bytes from here on are in one variable.
  std::uint64_t room_at(std::uint64_t offset) const {
    if (const auto part = part_at(offset); part != parts_.end())
      return part->first + bytes(part->second.type) - offset;
    const auto next = parts_.upper_bound(offset);
    return next == parts_.end() ? UINT64_MAX : next->first - offset;
  }

  bool fits(const FixedUse &use) const {
    return isa<MemIntrinsic>(use.use->getUser()) || use.size <= room_at(use.first);
  }

  /// The address of byte `offset`, in the variable that has byte `first`.
  Value *moved(IRBuilder<> &builder, std::uint64_t offset, std::uint64_t first, Type *type) {
    Value *base = &object_;
    if (const auto part = part_at(first); part != parts_.end()) {
      base = part->second.variable;
      offset += part->second.padding - part->first;
    }
    return builder.CreatePointerCast(builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset),
                                     type);
  }

  void redirect(const FixedUse &fixed) {
    auto *user = cast<Instruction>(fixed.use->getUser());
    Type *type = fixed.use->get()->getType();
    IRBuilder<> builder(user);
    auto *block = dyn_cast<MemIntrinsic>(user);
    if (!block)
      return fixed.use->set(moved(builder, fixed.offset, fixed.first, type));
    for (std::uint64_t done = 0, size = 0; done < fixed.size; done += size) {
      size = std::min(fixed.size - done, room_at(fixed.offset + done));
      auto *piece = cast<MemIntrinsic>(block->clone());
      for (unsigned i = 0; i < (isa<MemTransferInst>(block) ? 2u : 1u); ++i) {
        piece->setArgOperand(i, i == fixed.use->getOperandNo()
                                    ? moved(builder, fixed.offset + done, fixed.offset + done, type)
                                    : builder.CreateConstGEP1_64(builder.getInt8Ty(),
                                                                 block->getArgOperand(i), done));
        piece->removeParamAttr(i, Attribute::Alignment);
        piece->addParamAttr(i, Attribute::getWithAlignment(
                                   block->getContext(),
                                   commonAlignment(block->getParamAlign(i).valueOrOne(), done)));
      }
      piece->setLength(ConstantInt::get(block->getLength()->getType(), size));
      builder.Insert(piece);
    }
    block->eraseFromParent();
  }

  AllocaInst &object_;
  const DataLayout &layout_;
  std::vector<FixedUse> uses_;
  SmallPtrSet<const Instruction *, 8> blocks_;
  Parts parts_;
};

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

bool separate_arrays(Function &kernel) {
  std::vector<AllocaInst *> objects;
  for (Instruction &instruction : kernel.front())
    if (auto *object = dyn_cast<AllocaInst>(&instruction);
        object && !object->isArrayAllocation() && object->getAllocatedType()->isStructTy())
      objects.push_back(object);
  bool is_changed = false;
  for (AllocaInst *object : objects)
    is_changed |= ArraySeparator(*object).run();
  return is_changed;
}

} // namespace kernelbind::printer
