#include "printer/write/translator.hpp"

#include <fmt/format.h>

namespace kernelbind::printer {

using namespace llvm;

void Translator::translate(const Instruction &instruction) {
  if (instruction.use_empty() && !instruction.mayHaveSideEffects())
    return;
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return translate_call(*call);
  if ((isa<StoreInst>(instruction) ? instruction.getOperand(0) : &instruction)
          ->getType()
          ->isTargetExtTy())
    return translate_handle(instruction);
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    const Value *stored = store->getValueOperand();
    Expression given;
    if (stored->getType()->isPointerTy()) {
      const Address held = address(stored);
      given = converted(pointer(held, held.pointee), {CType::Unsigned, 64});
    } else {
      given = value(stored);
    }
    const Expression place = accessed(instruction, given.type);
    return act("", place.text + " = " + converted(given, place.type).text);
  }
  if (instruction.getType()->isPointerTy())
    return translate_pointer(instruction);
  define(instruction, compute(instruction));
}

Expression Translator::compute(const Instruction &instruction) {
  const Type *type = instruction.getType();
  const CType kept = type_of(type);
  if (const auto *binary = dyn_cast<BinaryOperator>(&instruction)) {
    // `&&` and `||` would skip a read that the IR makes in any case, at the cost of a branch.
    if (type->isIntegerTy(1) && unassigned_reads_.contains(binary->getOperand(1)))
      named(binary->getOperand(1));
    return by_lanes(
        instruction, [&](ArrayRef<Expression> in) { return arithmetic(*binary, in[0], in[1]); },
        is_native(type));
  }
  if (const auto *test = dyn_cast<CmpInst>(&instruction)) {
    const Type *compared = test->getOperand(0)->getType();
    if (compared->isPointerTy())
      return compare_pointers(*cast<ICmpInst>(test));
    return by_lanes(
        instruction,
        [&](ArrayRef<Expression> in) {
          return comparison(test->getPredicate(), compared, in[0], in[1]);
        },
        false);
  }
  switch (instruction.getOpcode()) {
  case Instruction::Load: {
    Expression place = accessed(instruction, kept);
    is_reading_ = true;
    return place;
  }
  case Instruction::FNeg:
    return by_lanes(
        instruction,
        [](ArrayRef<Expression> in) {
          return Expression("-" + in[0].within(Binding::Postfix), in[0].type, Binding::Unary);
        },
        is_native(type));
  case Instruction::Freeze:
    return named(instruction.getOperand(0));
  case Instruction::Select:
    return select(cast<SelectInst>(instruction));
  case Instruction::BitCast:
    return bit_cast(instruction);
  case Instruction::PtrToInt: {
    const Address place = address(instruction.getOperand(0));
    const Expression bits = converted(pointer(place, place.pointee), {CType::Unsigned, 64});
    return type->isIntegerTy(64) ? bits : conversion(Instruction::Trunc, bits, nullptr, type);
  }
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    return rearrange(instruction);
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::FPToUI:
  case Instruction::FPToSI:
  case Instruction::UIToFP:
  case Instruction::SIToFP:
  case Instruction::FPTrunc:
  case Instruction::FPExt: {
    const Type *from = instruction.getOperand(0)->getType();
    return by_lanes(
        instruction,
        [&](ArrayRef<Expression> in) {
          return conversion(cast<CastInst>(instruction).getOpcode(), in[0], from, type);
        },
        is_native(from) && is_native(type));
  }
  default:
    fail(fmt::format("OpenCL C has nothing for the compiler's operation '{}'",
                     instruction.getOpcodeName()));
    return {"0", kept};
  }
}

/// Applies `operation` to the operands: to each lane of vectors, unless `is_whole`.
Expression Translator::by_lanes(const Instruction &instruction,
                                function_ref<Expression(ArrayRef<Expression>)> operation,
                                bool is_whole) {
  const auto *vector = dyn_cast<FixedVectorType>(instruction.getType());
  SmallVector<Expression, 3> operands;
  for (const Value *operand : instruction.operand_values())
    operands.push_back(vector && !is_whole ? named(operand) : value(operand));
  if (!vector || is_whole)
    return operation(operands);
  std::vector<Expression> lanes;
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    SmallVector<Expression, 3> parts;
    for (unsigned i = 0; i < operands.size(); ++i)
      parts.push_back(lane_of(operands[i], lane, instruction.getOperand(i)->getType()));
    lanes.push_back(operation(parts));
  }
  return vector_of(std::move(lanes), vector);
}

Expression Translator::select(const SelectInst &instruction) {
  // As arms of `?:`, reads would become branches.
  for (const Value *arm : {instruction.getTrueValue(), instruction.getFalseValue()})
    if (unassigned_reads_.contains(arm))
      named(arm);
  return by_lanes(
      instruction,
      [](ArrayRef<Expression> in) {
        const CType type = in[1].type;
        if (type.kind == CType::Bool && in[2].number == 0)
          return infix(in[0], "&&", in[1], Binding::Logic, type);
        if (type.kind == CType::Bool && in[1].number == 1)
          return infix(in[0], "||", in[2], Binding::Logic, type);
        return choice(in[0], in[1], in[2]);
      },
      !instruction.getCondition()->getType()->isVectorTy());
}

Expression Translator::bit_cast(const Instruction &instruction) {
  const Value *operand = instruction.getOperand(0);
  const Type *from = operand->getType(), *to = instruction.getType();
  const CType source = type_of(from), target = type_of(to);
  // The lanes that fill up a vector come last on both sides.
  if (!is_native(from->getScalarType()) || !is_native(to->getScalarType()) ||
      source.bytes() != target.bytes() || (source.lanes == 3) != (target.lanes == 3))
    fail("OpenCL C cannot read the bits of this vector as another type");
  return reinterpreted(value(operand), target);
}

Expression Translator::rearrange(const Instruction &instruction) {
  const auto *type = cast<FixedVectorType>(instruction.getOperand(0)->getType());
  const Expression first = named(instruction.getOperand(0));
  const int count = static_cast<int>(type->getNumElements());
  std::vector<Expression> lanes;
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    const Expression second = named(shuffle->getOperand(1));
    for (const int lane : shuffle->getShuffleMask())
      lanes.push_back(lane_of(lane < count ? first : second, std::max(lane, 0) % count, type));
    return vector_of(std::move(lanes), shuffle->getType());
  }
  const Value *position = instruction.getOperand(instruction.getNumOperands() - 1);
  const Expression index = named(position);
  const auto pick = [&](int lane, const Expression &there, const Expression &elsewhere) {
    if (index.number)
      return *index.number == lane ? there : elsewhere;
    return choice(
        comparison(CmpInst::ICMP_EQ, position->getType(), index, integer(lane, index.type)), there,
        elsewhere);
  };
  if (isa<ExtractElementInst>(instruction)) {
    Expression result = lane_of(first, 0, type);
    for (int lane = 1; lane < count; ++lane)
      result = pick(lane, lane_of(first, lane, type), result);
    return result;
  }
  const Expression inserted = named(instruction.getOperand(1));
  for (int lane = 0; lane < count; ++lane)
    lanes.push_back(pick(lane, inserted, lane_of(first, lane, type)));
  return vector_of(std::move(lanes), type);
}

} // namespace kernelbind::printer
