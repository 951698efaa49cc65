// Which values get a variable, and which wait to become part of their user's expression.
#include "printer/write/translator.hpp"

namespace kernelbind::printer {

using namespace llvm;

/// A longer expression gets a variable.
constexpr std::size_t longest_expression = 72;

CType Translator::type_of(const Type *type, bool is_signed) {
  if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy()) {
    fail("OpenCL C has no type for this value");
    return {};
  }
  result_.needs_double |= type->getScalarType()->isDoubleTy();
  result_.needs_half |= type->getScalarType()->isHalfTy();
  return CType::of(type, is_signed);
}

std::string Translator::variable(const Value *held, std::string type) {
  // SROA names a phi after its variable, which may be one of Clang's own.
  std::string wish = isa_and_nonnull<PHINode>(held) && held->getName().contains('.')
                         ? plain_name(held->getName())
                         : "";
  if (is_contained<StringRef>({"", "agg", "cond", "ref", "retval", "spec"},
                              StringRef(wish).rtrim("0123456789")))
    wish = plain_name(user_names_.lookup(held));
  std::string name = names_.fresh(StringRef(wish).starts_with("kb_") ? "" : wish);
  result_.body.types[name] = std::move(type);
  return name;
}

void Translator::act(std::string target, std::string text) {
  for (const Value *read : std::exchange(reads_in_order_, {}))
    if (unassigned_reads_.contains(read))
      named(read);
  code_->statements.push_back(
      {.variable = std::move(target), .text = std::move(text), .location = location_of(*current_)});
}

Expression Translator::assign(const Value *held, const Expression &expression) {
  Expression name(variable(held, expression.type.name() + " "), expression.type);
  name.is_natural = expression.is_natural;
  const auto *instruction = dyn_cast_or_null<Instruction>(held);
  const bool reads = unassigned_reads_.erase(held) || (held == current_ && is_reading_);
  code_->statements.push_back({.variable = name.text,
                               .text = expression.text,
                               .location = reads ? location_of(*instruction) : nullptr});
  return name;
}

bool Translator::stays_in_user(const Instruction &instruction) const {
  if (!instruction.hasOneUse())
    return false;
  const Use &use = *instruction.use_begin();
  if (const auto *phi = dyn_cast<PHINode>(use.getUser()))
    return phi->getIncomingBlock(use) == instruction.getParent();
  return cast<Instruction>(use.getUser())->getParent() == instruction.getParent() &&
         !user_names_.count(&instruction);
}

void Translator::define(const Instruction &instruction, Expression expression) {
  if (!expression.is_simple()) {
    if (!stays_in_user(instruction) || expression.text.size() > longest_expression ||
        instruction.isVolatile()) {
      expression = assign(&instruction, expression);
    } else if (is_reading_) {
      unassigned_reads_.insert(&instruction);
      reads_in_order_.push_back(&instruction);
    }
  }
  values_[&instruction] = std::move(expression);
}

Expression Translator::value(const Value *operand) {
  const CType type = type_of(operand->getType());
  if (const auto *constant = dyn_cast<Constant>(operand); constant && faults_.empty())
    return literal(*constant);
  is_reading_ |= unassigned_reads_.erase(operand);
  const auto found = values_.find(operand);
  return found == values_.end() ? Expression("0", type) : found->second;
}

Expression Translator::settled(const Value *operand) {
  return unassigned_reads_.contains(operand) ? named(operand) : value(operand);
}

Expression Translator::named(const Value *operand) {
  if (const auto found = values_.find(operand);
      found != values_.end() && !found->second.is_simple() && isa<Instruction>(operand))
    found->second = assign(operand, found->second);
  return value(operand);
}

} // namespace kernelbind::printer
