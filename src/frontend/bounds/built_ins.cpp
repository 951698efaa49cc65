// OpenCL C's own functions: those that give ids and sizes, compute on integers, or touch memory.
#include "frontend/bounds/evaluator.hpp"

#include "frontend/dialects/built_ins.hpp"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringSwitch.h>

namespace kernelbind::frontend {

std::optional<TermId> Evaluator::work_item(llvm::StringRef name, llvm::ArrayRef<Value> arguments) {
  const auto of = [&](Op op, unsigned dimension) {
    return terms_.leaf(op, bounds::non_negative, dimension);
  };
  if (name == "work_dim")
    return terms_.leaf(Op::work_dim, {2, false});
  if (const bool is_global = name == "global_linear_id"; is_global || name == "local_linear_id") {
    TermId id = Terms::no;
    for (const unsigned dimension : {2, 1, 0}) {
      id = terms_.multiply(id, of(is_global ? Op::global_size : Op::local_size, dimension));
      id = terms_.add(id, of(is_global ? Op::global_id : Op::local_id, dimension));
      if (is_global)
        id = terms_.subtract(id, of(Op::global_offset, dimension));
    }
    return id;
  }
  const Op op = llvm::StringSwitch<Op>(name)
                    .Case("global_id", Op::global_id)
                    .Case("local_id", Op::local_id)
                    .Case("group_id", Op::group_id)
                    .Case("global_size", Op::global_size)
                    .Case("local_size", Op::local_size)
                    .Case("enqueued_local_size", Op::local_size)
                    .Case("num_groups", Op::num_groups)
                    .Case("global_offset", Op::global_offset)
                    .Default(Op::unknown);
  if (op == Op::unknown || arguments.size() != 1 || arguments[0].size() != 1)
    return std::nullopt;
  if (const auto dimension = terms_.value_of(arguments[0][0]); dimension && *dimension < 3)
    return of(op, static_cast<unsigned>(*dimension));
  // Drivers do not all agree with the specification on the dimensions from three up.
  TermId result = terms_.unknown(Obstacle::Undefined);
  for (const unsigned dimension : {2, 1, 0}) {
    const TermId is_meant = terms_.equal(arguments[0][0], terms_.constant(dimension));
    result = terms_.select(is_meant, of(op, dimension), result);
  }
  return result;
}

/// One lane. `from` is the type of the first operand.
std::optional<TermId> Evaluator::integer_function(llvm::StringRef name, bounds::Type from,
                                                  bounds::Type to,
                                                  llvm::ArrayRef<TermId> operands) {
  const auto operand = [&](std::size_t i) { return ordered(from, operands[i]); };
  const auto limited = [&](TermId term, TermId low, TermId high) {
    return terms_.make(Op::min, to, terms_.make(Op::max, bounds::wide, term, low), high);
  };
  const auto saturated = [&](TermId term) {
    const auto [low, high] = bounds::range_of({to.bits, to.is_signed});
    // A 64-bit value is undefined before it gets to its type's limit.
    return limited(term, terms_.constant(low), terms_.constant(high));
  };
  const TermId a = operand(0);
  if (name.starts_with("convert_"))
    return name.contains("_sat") ? saturated(a)
                                 : terms_.convert({to.bits, to.is_signed, true}, operands[0]);
  if (name == "abs")
    return terms_.make(Op::max, to, a, terms_.subtract(Terms::no, a));
  if (operands.size() < 2)
    return std::nullopt;
  const TermId b = operand(1);
  if (name == "min" || name == "max")
    return terms_.make(name == "min" ? Op::min : Op::max, to, a, b);
  if (name == "add_sat" || name == "sub_sat")
    return saturated(name == "add_sat" ? terms_.add(a, b) : terms_.subtract(a, b));
  if (name == "abs_diff") {
    const TermId difference = terms_.subtract(a, b);
    return terms_.make(Op::max, to, difference, terms_.subtract(b, a));
  }
  if (name == "hadd" || name == "rhadd")
    return terms_.make(Op::shift_right, to,
                       terms_.add(terms_.add(a, b), name == "rhadd" ? Terms::yes : Terms::no),
                       Terms::yes);
  if (name == "mul24" || name == "mad24") {
    // Devices differ on factors of more bits.
    const bounds::Type factor{24, from.is_signed};
    const TermId first = terms_.convert(factor, a);
    const TermId product = terms_.make(Op::multiply, to, first, terms_.convert(factor, b));
    return operands.size() == 3 ? terms_.make(Op::add, to, product, operands[2]) : product;
  }
  if (name == "clamp" && operands.size() == 3) {
    const TermId is_valid = terms_.negation(terms_.less(operand(2), b));
    const TermId result = limited(a, b, operand(2));
    return terms_.select(is_valid, result, terms_.unknown(Obstacle::Undefined));
  }
  return std::nullopt;
}

bool Evaluator::note_memory_function(llvm::StringRef name, const clang::CallExpr &call,
                                     llvm::ArrayRef<Value> arguments) {
  const auto pointee = [&](std::size_t index) {
    return call.getArg(static_cast<unsigned>(index))->getType()->getPointeeType();
  };
  if (arguments.empty())
    return false;
  const std::size_t last = arguments.size() - 1;
  const clang::SourceLocation location = call.getExprLoc();
  const auto note_element = [&](std::size_t index, TermId position, bool is_write, TermId guard) {
    const clang::QualType type = pointee(index);
    const auto *vector = type->getAs<clang::VectorType>();
    const std::int64_t bytes = layouts_.bytes(type);
    note_access(advanced(arguments[index], position, bytes),
                vector && vector->getNumElements() == 3 ? bytes / 4 * 3 : bytes, is_write, location,
                guard);
  };

  if (const bool is_write = name.consume_front("vstore"); is_write || name.consume_front("vload")) {
    if (last == 0 || pointee(last).isNull() || arguments[last - 1].size() != 1)
      return false;
    const bool is_aligned = name.consume_front("a");
    name.consume_front("_half");
    std::int64_t lanes = 1;
    name.consumeInteger(10, lanes);
    const std::int64_t bytes = layouts_.bytes(pointee(last));
    const std::int64_t stride = bytes * (is_aligned && lanes == 3 ? 4 : lanes);
    note_access(advanced(arguments[last], arguments[last - 1][0], stride), bytes * lanes, is_write,
                location);
  } else if (name.starts_with("atomic_") || name.starts_with("atom_")) {
    if (!pointee(0).isNull())
      note_element(0, Terms::no, !name.starts_with("atomic_load"), Terms::yes);
  } else if (has_second_result(name)) {
    if (!pointee(last).isNull())
      note_element(last, Terms::no, true, Terms::yes);
  } else if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") {
    if (last < 3 || arguments[2].size() != 1 || (last > 3 && arguments[3].size() != 1))
      return false;
    const TermId each = terms_.fresh(Op::counter, bounds::non_negative);
    const TermId is_copied =
        terms_.less(each, terms_.convert(bounds::non_negative, arguments[2][0]));
    for (const std::size_t index : {0, 1}) {
      const bool is_strided =
          last > 3 && pointee(index).getAddressSpace() != clang::LangAS::opencl_local;
      note_element(index, is_strided ? terms_.multiply(each, arguments[3][0]) : each, index == 0,
                   is_copied);
    }
  } else {
    return name == "prefetch" || name == "printf";
  }
  return true;
}

std::optional<Evaluator::Value> Evaluator::built_in(llvm::StringRef name,
                                                    const clang::CallExpr &call,
                                                    llvm::ArrayRef<Value> arguments) {
  const clang::QualType type = call.getType();
  if (name.starts_with("get_"))
    if (const auto term = work_item(name.drop_front(4), arguments))
      return Value{*term};
  if (note_memory_function(name, call, arguments) || name.starts_with("read_image"))
    return unknowns(type, Obstacle::Data);
  const llvm::ArrayRef<Part> parts = layouts_.parts(type);
  if (parts.empty() || arguments.empty() || type->isPointerType())
    return std::nullopt;
  for (const clang::Expr *argument : call.arguments())
    if (argument->getType()->hasFloatingRepresentation())
      return unknowns(type, Obstacle::FloatingPoint);
    else if (!argument->getType()->hasIntegerRepresentation())
      return std::nullopt;
  if (const bool is_any = name == "any"; (is_any || name == "all") && arguments[0].size() > 1) {
    TermId result = is_any ? Terms::no : Terms::yes;
    for (const TermId lane : arguments[0])
      result = terms_.make(is_any ? Op::either : Op::both, bounds::boolean, result,
                           terms_.less(lane, Terms::no));
    return Value{result};
  }
  if (llvm::any_of(arguments, [&](const Value &each) {
        return each.size() != 1 && each.size() != parts.size();
      }))
    return std::nullopt;
  if (name == "__builtin_expect")
    return arguments[0];
  if (name == "select" && parts.size() == 1 && arguments.size() == 3)
    return selected(terms_.truth(arguments[2][0]), arguments[1], arguments[0]);

  const bounds::Type from = layouts_.parts(call.getArg(0)->getType())[0].type;
  Value result;
  for (std::size_t lane = 0; lane < parts.size(); ++lane) {
    Value operands;
    for (const Value &argument : arguments)
      operands.push_back(argument[argument.size() == 1 ? 0 : lane]);
    const auto term = integer_function(name, from, parts[lane].type, operands);
    if (!term)
      return std::nullopt;
    result.push_back(*term);
  }
  return result;
}

} // namespace kernelbind::frontend
