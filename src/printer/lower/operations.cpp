#include "printer/lower/built_ins.hpp"
#include "printer/lower/lower.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

Value *pair_of(IRBuilder<> &builder, Type *type, Value *first, Value *second) {
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(type), first, 0),
                                   second, 1);
}

Value *with_overflow(IRBuilder<> &builder, WithOverflowInst &call) {
  Value *a = call.getLHS(), *b = call.getRHS();
  Type *type = a->getType();
  const unsigned bits = type->getScalarSizeInBits();
  const bool is_signed = call.isSigned();
  Value *result = builder.CreateBinOp(call.getBinaryOp(), a, b), *overflows = nullptr;
  if (bits <= 32) {
    const auto wide = [&](Value *value) {
      return builder.CreateIntCast(value, type->getWithNewBitWidth(64), is_signed);
    };
    Value *first = wide(a), *second = wide(b);
    Value *exact = builder.CreateBinOp(call.getBinaryOp(), first, second);
    overflows = builder.CreateICmpNE(exact, wide(result));
  } else if (call.getBinaryOp() == Instruction::Mul) {
    if (!type->isIntegerTy(64))
      return nullptr;
    Value *high = builder.CreateCall(
        declare_built_in(*call.getModule(), "mul_hi", type, 2, !is_signed), {a, b});
    overflows = builder.CreateICmpNE(high, is_signed ? builder.CreateAShr(result, bits - 1)
                                                     : Constant::getNullValue(type));
  } else {
    const bool is_sum = call.getBinaryOp() == Instruction::Add;
    const auto less = is_signed ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    overflows = is_sum ? builder.CreateICmp(less, result, a) : builder.CreateICmp(less, a, result);
    if (is_signed)
      overflows = builder.CreateXor(overflows, builder.CreateIsNeg(b));
  }
  return pair_of(builder, call.getType(), result, overflows);
}

Value *funnel_shift(IRBuilder<> &builder, IntrinsicInst &call, bool is_left) {
  Value *high = call.getArgOperand(0), *low = call.getArgOperand(1);
  Value *bits = ConstantInt::get(call.getType(), call.getType()->getScalarSizeInBits());
  Value *count = builder.CreateURem(call.getArgOperand(2), bits);
  // In two steps, as a shift by the whole width has no result.
  Value *rest =
      builder.CreateSub(builder.CreateSub(bits, ConstantInt::get(call.getType(), 1)), count);
  high = is_left ? builder.CreateShl(high, count)
                 : builder.CreateShl(builder.CreateShl(high, 1), rest);
  low = is_left ? builder.CreateLShr(builder.CreateLShr(low, 1), rest)
                : builder.CreateLShr(low, count);
  return builder.CreateOr(high, low);
}

/// Swaps neighbouring groups of bits, from the two halves down to groups of `unit`.
Value *reversed(IRBuilder<> &builder, Value *value, unsigned unit) {
  const unsigned bits = value->getType()->getScalarSizeInBits();
  if (!isPowerOf2_32(bits))
    return nullptr;
  for (unsigned group = bits / 2; group >= unit; group /= 2) {
    const APInt mask = APInt::getSplat(bits, APInt::getLowBitsSet(2 * group, group));
    Value *up = builder.CreateShl(builder.CreateAnd(value, mask), group);
    value = builder.CreateOr(up, builder.CreateAnd(builder.CreateLShr(value, group), mask));
  }
  return value;
}

/// Each class is a range of the magnitude's bits.
Value *is_in_class(IRBuilder<> &builder, Value *number, std::uint64_t classes) {
  const fltSemantics &format = number->getType()->getScalarType()->getFltSemantics();
  const unsigned width = number->getType()->getScalarSizeInBits();
  Type *type = number->getType()->getWithNewType(builder.getIntNTy(width));
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt(), end = APInt::getSignMask(width);
  const struct {
    unsigned positive, negative;
    APInt first, end;
  } ranges[] = {{6, 5, APInt(width, 0), APInt(width, 1)},
                {7, 4, APInt(width, 1), normal},
                {8, 3, normal, infinity},
                {9, 2, infinity, infinity + 1},
                {0, 0, infinity + 1, quiet},
                {1, 1, quiet, end}};
  Value *bits = builder.CreateBitCast(number, type);
  Value *magnitude = builder.CreateAnd(bits, end - 1);
  Value *result = Constant::getNullValue(type->getWithNewBitWidth(1));
  for (const auto &range : ranges) {
    const bool positive = classes >> range.positive & 1, negative = classes >> range.negative & 1;
    if (!positive && !negative)
      continue;
    const APInt first = positive ? range.first : range.first | end;
    Value *above =
        builder.CreateSub(positive && negative ? magnitude : bits, ConstantInt::get(type, first));
    result = builder.CreateOr(
        builder.CreateICmpULT(above, ConstantInt::get(type, range.end - range.first)), result);
  }
  return result;
}

/// For an intrinsic with two results, where the C library's function stores the second.
Value *through_pointer(IRBuilder<> &builder, IntrinsicInst &call, StringRef name) {
  Value *number = call.getArgOperand(0);
  Type *type = number->getType(), *second = call.getType()->getStructElementType(1);
  if (!type->isFloatTy() && !type->isDoubleTy())
    return nullptr;
  Value *slot = IRBuilder<>(&call.getFunction()->front().front()).CreateAlloca(second);
  const FunctionCallee function = call.getModule()->getOrInsertFunction(
      (name + (type->isFloatTy() ? "f" : "")).str(), type, type, builder.getPtrTy(4));
  Value *first = builder.CreateCall(
      function, {number, builder.CreateAddrSpaceCast(slot, builder.getPtrTy(4))});
  return pair_of(builder, call.getType(), first, builder.CreateLoad(second, slot));
}

Value *expansion(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  if (auto *checked = dyn_cast<WithOverflowInst>(&call))
    return with_overflow(builder, *checked);
  const StringRef name = Intrinsic::getBaseName(call.getIntrinsicID()).drop_front(5);
  Value *first = call.arg_empty() ? nullptr : call.getArgOperand(0);
  if (name == "fshl" || name == "fshr")
    return funnel_shift(builder, call, name == "fshl");
  if (name == "bswap" || name == "bitreverse")
    return reversed(builder, first, name == "bswap" ? 8 : 1);
  if (name == "frexp" || name == "modf")
    return through_pointer(builder, call, name);
  if (name == "is.fpclass")
    return is_in_class(builder, first, cast<ConstantInt>(call.getArgOperand(1))->getZExtValue());
  if (name == "cttz") {
    Value *below = builder.CreateSub(first, ConstantInt::get(call.getType(), 1));
    return builder.CreateUnaryIntrinsic(Intrinsic::ctpop,
                                        builder.CreateAnd(below, builder.CreateNot(first)));
  }
  return nullptr;
}

/// Replaces each value of struct or array type by one for each number or pointer in it.
class AggregateSplitter {
public:
  explicit AggregateSplitter(Function &kernel)
      : kernel_(kernel), layout_(kernel.getParent()->getDataLayout()) {}

  void run() {
    std::vector<Instruction *> replaced;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&kernel_))
      for (Instruction &instruction : *block)
        if (split(instruction))
          replaced.push_back(&instruction);
    for (Instruction *instruction : replaced)
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (const Use &incoming : phi->incoming_values()) {
          const Values values = values_of(incoming), phis = values_of(phi);
          for (std::size_t i = 0; i < phis.size(); ++i)
            cast<PHINode>(phis[i])->addIncoming(values[i], phi->getIncomingBlock(incoming));
        }
    values_.clear();
    for (Instruction *instruction : replaced) {
      if (!instruction->use_empty())
        instruction->replaceAllUsesWith(PoisonValue::get(instruction->getType()));
      instruction->eraseFromParent();
    }
  }

  /// A call's aggregate cannot be split. It is refused later.
  bool can_run() const {
    const auto is_aggregate = [](const Value *value) {
      return value->getType()->isAggregateType();
    };
    return none_of(instructions(kernel_), [&](const Instruction &each) {
      return (is_aggregate(&each) || any_of(each.operand_values(), is_aggregate)) &&
             !isa<PHINode, SelectInst, FreezeInst, LoadInst, StoreInst, InsertValueInst,
                  ExtractValueInst>(each);
    });
  }

private:
  using Values = SmallVector<Value *, 4>;
  struct Leaf {
    Type *type;
    std::uint64_t offset;
    SmallVector<unsigned, 4> path;
  };

  void add_leaves(const Leaf &whole, std::vector<Leaf> &leaves) const {
    auto *record = dyn_cast<StructType>(whole.type);
    if (!whole.type->isAggregateType())
      return leaves.push_back(whole);
    const std::uint64_t count =
        record ? record->getNumElements() : whole.type->getArrayNumElements();
    for (unsigned i = 0; i < count; ++i) {
      Leaf part{ExtractValueInst::getIndexedType(whole.type, i), whole.offset, whole.path};
      part.offset += record ? std::uint64_t{layout_.getStructLayout(record)->getElementOffset(i)}
                            : i * layout_.getTypeAllocSize(part.type).getFixedValue();
      part.path.push_back(i);
      add_leaves(part, leaves);
    }
  }

  std::vector<Leaf> leaves_of(Type *type) const {
    std::vector<Leaf> leaves;
    add_leaves({type, 0, {}}, leaves);
    return leaves;
  }

  Values values_of(Value *whole) const {
    if (!whole->getType()->isAggregateType())
      return {whole};
    Values values = values_.lookup(whole);
    if (auto *constant = dyn_cast<Constant>(whole))
      for (const Leaf &leaf : leaves_of(whole->getType())) {
        Constant *part = constant;
        for (const unsigned index : leaf.path)
          part = part->getAggregateElement(index);
        values.push_back(part);
      }
    return values;
  }

  bool split(Instruction &whole) {
    const auto *extract = dyn_cast<ExtractValueInst>(&whole);
    const auto *insert = dyn_cast<InsertValueInst>(&whole);
    Type *type = (extract || isa<StoreInst>(whole) ? whole.getOperand(0) : &whole)->getType();
    if (!type->isAggregateType())
      return false;
    SmallVector<Values, 3> operands;
    if (!isa<PHINode>(whole))
      for (Value *operand : whole.operand_values())
        operands.push_back(values_of(operand));
    IRBuilder<> builder(&whole);
    Values results;
    std::size_t i = 0, inserted = 0;
    for (const Leaf &leaf : leaves_of(type)) {
      const auto is_within = [&](ArrayRef<unsigned> path) {
        return ArrayRef(leaf.path).take_front(path.size()) == path;
      };
      if (isa<PHINode>(whole))
        results.push_back(builder.CreatePHI(leaf.type, 2));
      else if (isa<SelectInst>(whole))
        results.push_back(builder.CreateSelect(operands[0][0], operands[1][i], operands[2][i]));
      else if (isa<LoadInst, StoreInst>(whole))
        results.push_back(
            access(builder, whole, leaf, isa<LoadInst>(whole) ? nullptr : operands[0][i]));
      else if (insert && is_within(insert->getIndices()))
        results.push_back(operands[1][inserted++]);
      else if (!extract || is_within(extract->getIndices()))
        results.push_back(operands[0][i]);
      ++i;
    }
    if (extract && !whole.getType()->isAggregateType())
      whole.replaceAllUsesWith(results.front());
    else
      values_[&whole] = std::move(results);
    return true;
  }

  static Value *access(IRBuilder<> &builder, Instruction &whole, const Leaf &leaf, Value *stored) {
    Value *address = builder.CreateConstInBoundsGEP1_64(
        builder.getInt8Ty(), getLoadStorePointerOperand(&whole), leaf.offset);
    const Align alignment = commonAlignment(getLoadStoreAlignment(&whole), leaf.offset);
    if (stored)
      return builder.CreateAlignedStore(stored, address, alignment, whole.isVolatile());
    return builder.CreateAlignedLoad(leaf.type, address, alignment, whole.isVolatile());
  }

  Function &kernel_;
  const DataLayout &layout_;
  DenseMap<Value *, Values> values_;
};

} // namespace

void expand_operations(Function &kernel) {
  for (Instruction &instruction : make_early_inc_range(instructions(kernel)))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
      if (Value *result = expansion(*call)) {
        call->replaceAllUsesWith(result);
        call->eraseFromParent();
      }
  if (AggregateSplitter splitter(kernel); splitter.can_run())
    splitter.run();
}

} // namespace kernelbind::printer
