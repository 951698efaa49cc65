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

bool holds_pointer(const Type *type) {
  return type->isPointerTy() || any_of(type->subtypes(), holds_pointer);
}

class ArraySeparator {
public:
  ArraySeparator(AllocaInst &object, bool allows_walks)
      : object_(object), layout_(object.getModule()->getDataLayout()), allows_walks_(allows_walks) {
  }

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

  /// Whether a pointer may walk over all of it, as over a matrix that is a struct of vectors. Of a
  /// union, LLVM's type shows only one member. A type with no name is not one of the source's.
  bool counts_as_array(const StructType &record) const {
    return allows_walks_ && record.hasName() &&
           (record.getName().starts_with("union.") || !holds_pointer(&record));
  }

  /// The outermost array that holds the byte, with its offset.
  std::optional<std::pair<std::uint64_t, Type *>> array_at(std::uint64_t offset) const {
    Type *type = object_.getAllocatedType();
    std::uint64_t begin = 0;
    while (auto *record = dyn_cast<StructType>(type)) {
      if (offset - begin >= bytes(record))
        return std::nullopt;
      if (counts_as_array(*record))
        break;
      const StructLayout &members = *layout_.getStructLayout(record);
      const unsigned index = members.getElementContainingOffset(offset - begin);
      begin += members.getElementOffset(index);
      type = record->getElementType(index);
    }
    if (!type->isAggregateType() || offset - begin >= bytes(type) ||
        bytes(type) == bytes(object_.getAllocatedType()))
      return std::nullopt;
    return std::pair(begin, type);
  }

  /// A subscript of an array's own type is sure to stay in that array.
  bool add_subscript(Use &use, GetElementPtrInst &step, std::uint64_t offset) {
    const SmallVector<Value *> fixed(
        step.idx_begin(),
        find_if_not(step.indices(), [](Value *index) { return isa<ConstantInt>(index); }));
    Type *whole = step.getSourceElementType();
    const std::uint64_t first = offset + layout_.getIndexedOffsetInType(whole, fixed);
    uses_.push_back({&use, offset, bytes(GetElementPtrInst::getIndexedType(whole, fixed)), first});
    const auto array = array_at(first);
    if (array)
      parts_[array->first].type = array->second;
    return array.has_value();
  }

  /// Whether what is made from the pointer is used only for things of at most `most` bytes, and
  /// never for single bytes. Then it points to an array's elements, and not to what holds the
  /// array.
  bool walks_elements(const Use &start, std::uint64_t most) const {
    SmallPtrSet<const User *, 8> seen;
    for (SmallVector<const Use *> pending{&start}; !pending.empty();) {
      const Use &use = *pending.pop_back_val();
      const User *user = use.getUser();
      const auto *step = dyn_cast<GetElementPtrInst>(user);
      const auto *block = dyn_cast<MemIntrinsic>(user);
      const auto *length = block ? dyn_cast<ConstantInt>(block->getLength()) : nullptr;
      if (step || isa<PHINode, SelectInst, AddrSpaceCastInst>(user)) {
        if (const std::uint64_t size = step ? bytes(step->getSourceElementType()) : 0;
            size == 1 || size > most)
          return false;
        if (seen.insert(user).second)
          append_range(pending, make_pointer_range(user->uses()));
      } else if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        if (bytes((isa<LoadInst>(user) ? user : user->getOperand(0))->getType()) > most)
          return false;
      } else if (!isa<ICmpInst>(user) && (!length || length->getZExtValue() > most)) {
        return false;
      }
    }
    return true;
  }

  /// For an array that has become a pointer, as in a range-based loop.
  bool add_walk(Use &use, std::uint64_t offset) {
    const auto array = array_at(offset);
    if (!allows_walks_ || !array || !walks_elements(use, bytes(array->second)))
      return false;
    parts_[array->first].type = array->second;
    uses_.push_back({&use, offset, 1, offset});
    return true;
  }

  /// Whether the result may be the end of one array, which is also the start of what follows it.
  static bool may_reach_end(const GetElementPtrInst &step) {
    const auto *array = dyn_cast<ArrayType>(step.getSourceElementType());
    return !cast<ConstantInt>(step.getOperand(1))->isZero() ||
           (array && cast<ConstantInt>(*(step.idx_end() - 1))->equalsInt(array->getNumElements()));
  }

  bool follow() {
    struct Known {
      Value *pointer;
      std::uint64_t offset;
      bool may_be_end;
    };
    for (SmallVector<Known> pending{{&object_, 0, false}}; !pending.empty();) {
      const auto [pointer, offset, may_be_end] = pending.pop_back_val();
      for (Use &use : pointer->uses()) {
        auto *user = cast<Instruction>(use.getUser());
        auto *step = dyn_cast<GetElementPtrInst>(user);
        const auto *block = dyn_cast<MemIntrinsic>(user);
        if (APInt moved(64, 0); isa<AddrSpaceCastInst>(user) ||
                                (step && step->accumulateConstantOffset(layout_, moved))) {
          const bool leaves = step && may_reach_end(*step);
          if (!leaves || may_be_end || !add_walk(use, offset))
            pending.push_back({user, offset + moved.getZExtValue(), may_be_end || leaves});
        } else if (step && isa<ConstantInt>(step->getOperand(1))) {
          if (!add_subscript(use, *step, offset))
            return false;
        } else if (step || isa<PHINode, SelectInst, ICmpInst>(user)) {
          if (may_be_end || !add_walk(use, offset))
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
    const auto *choice = dyn_cast<PHINode>(user);
    IRBuilder<> builder(choice ? choice->getIncomingBlock(*fixed.use)->getTerminator() : user);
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
  bool allows_walks_;
  std::vector<FixedUse> uses_;
  SmallPtrSet<const Instruction *, 8> blocks_;
  Parts parts_;
};

} // namespace

bool separate_arrays(Function &kernel) {
  std::vector<AllocaInst *> objects;
  for (Instruction &instruction : kernel.front())
    if (auto *object = dyn_cast<AllocaInst>(&instruction);
        object && !object->isArrayAllocation() && object->getAllocatedType()->isStructTy())
      objects.push_back(object);
  bool is_changed = false;
  for (AllocaInst *object : objects)
    is_changed |= ArraySeparator(*object, false).run() || ArraySeparator(*object, true).run();
  return is_changed;
}

} // namespace kernelbind::printer
