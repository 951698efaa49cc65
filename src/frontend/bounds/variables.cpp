// Variables, their parts, and memory.
#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>

#include <numeric>

namespace kernelbind::frontend {

void Evaluator::bind(const clang::VarDecl &variable, const Value &value) {
  const llvm::ArrayRef<Part> parts = layouts_.parts(variable.getType());
  if (parts.empty() || parts.size() != value.size() || survey_->is_address_taken(variable))
    return;
  first_slots_[&variable] = static_cast<std::uint32_t>(slots_.size());
  in_scope_.push_back(&variable);
  slots_.append(value);
  for (const Part &part : parts)
    slot_types_.push_back(part.type);
}

void Evaluator::bind_parameter(const clang::ParmVarDecl &parameter) {
  const unsigned index = parameter.getFunctionScopeIndex();
  if (parameter.getType()->isPointerType())
    return bind(parameter, {terms_.leaf(Op::buffer, bounds::non_negative, index), Terms::no});
  Value value;
  for (const Part &part : layouts_.parts(parameter.getType()))
    value.push_back(part.is_of_pointer || part.type.bits < 8
                        ? terms_.unknown(Obstacle::Pointer)
                        : terms_.leaf(Op::argument, part.type, index, part.offset));
  bind(parameter, value);
}

void Evaluator::declare(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  if (type.getAddressSpace() == clang::LangAS::opencl_local) {
    const auto target =
        static_cast<std::uint32_t>(functions_.front()->getNumParams() + arrays_.size());
    const Value start{terms_.leaf(Op::buffer, bounds::non_negative, target), Terms::no};
    const std::int64_t bytes = layouts_.bytes(type);
    if (bytes > 0 && bytes <= INT32_MAX &&
        fixed_places_.try_emplace(&variable, Place{Place::Memory, start}).second)
      arrays_.push_back(
          {variable.getNameAsString(), static_cast<std::uint32_t>(bytes),
           static_cast<std::uint32_t>(layouts_.bytes(parsed_.context.getBaseElementType(type)))});
  } else if (variable.hasLocalStorage()) {
    bind(variable,
         variable.hasInit() ? value(*variable.getInit()) : unknowns(type, Obstacle::Undefined));
  }
}

void Evaluator::scoped(Action action) {
  const std::size_t slots = slots_.size(), variables = in_scope_.size();
  action();
  slots_.resize(slots);
  slot_types_.resize(slots);
  for (; in_scope_.size() > variables; in_scope_.pop_back())
    first_slots_.erase(in_scope_.back());
}

Evaluator::Place Evaluator::named(const clang::VarDecl &variable, clang::QualType type) {
  if (const auto found = first_slots_.find(&variable); found != first_slots_.end()) {
    Value slots(layouts_.parts(variable.getType()).size());
    std::iota(slots.begin(), slots.end(), found->second);
    return {Place::Slots, slots};
  }
  if (const auto found = fixed_places_.find(&variable); found != fixed_places_.end())
    return found->second;
  const bool is_private = variable.hasLocalStorage();
  Place result{Place::Temporary,
               unknowns(type, is_private ? Obstacle::AddressTaken : Obstacle::Data)};
  const clang::Expr *initial = variable.getAnyInitializer();
  if (is_private || result.items.empty() || !initial || variable.isWeak() ||
      !type.isConstant(parsed_.context) ||
      !Survey(*initial, [](auto &&...) { return false; }).is_structured())
    return result;
  fixed_places_.try_emplace(&variable, result); // Its value may name it again.
  result.items = value(*initial);
  return fixed_places_.find(&variable)->second = result;
}

Evaluator::Place Evaluator::pointed_to(const clang::Expr &pointer) {
  if (const auto found = borrowed_.find(private_pointer(pointer)); found != borrowed_.end())
    return {Place::Slots, found->second};
  return {Place::Memory, value(pointer)};
}

Evaluator::Place Evaluator::place(const clang::Expr &expression) {
  const clang::Expr *bare = expression.IgnoreParens();
  if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(bare))
    if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(name->getDecl()))
      return named(*variable, bare->getType());
  if (const auto *subscript = llvm::dyn_cast<clang::ArraySubscriptExpr>(bare))
    return element(*subscript);
  if (const auto *field = llvm::dyn_cast<clang::MemberExpr>(bare))
    return member(*field);
  if (const auto *lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(bare))
    return swizzle(*lanes);
  if (const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(bare);
      unary && unary->getOpcode() == clang::UO_Deref)
    return pointed_to(*unary->getSubExpr());
  return {Place::Temporary, compute(*bare)};
}

/// For a place that is not in memory. Without `first`, it is not known which part is meant.
Evaluator::Place Evaluator::part_of(Place whole, std::optional<std::size_t> first,
                                    clang::QualType type) {
  const std::size_t count = layouts_.parts(type).size();
  if (whole.kind != Place::SomeSlots && first && *first + count <= whole.items.size())
    return {whole.kind, Value(llvm::ArrayRef(whole.items).slice(*first, count))};
  if (whole.kind == Place::Temporary)
    return {Place::Temporary, unknowns(type, Obstacle::AddressTaken)};
  return {Place::SomeSlots, std::move(whole.items)};
}

Evaluator::Place Evaluator::member(const clang::MemberExpr &expression) {
  const auto &field = llvm::cast<clang::FieldDecl>(*expression.getMemberDecl());
  Place whole =
      expression.isArrow() ? pointed_to(*expression.getBase()) : place(*expression.getBase());
  if (whole.kind == Place::Memory)
    return {Place::Memory, advanced(whole.items, Terms::yes, layouts_.offset_of(field))};
  const auto first = whole.items.empty() ? std::nullopt : std::optional(layouts_.first_part(field));
  return part_of(std::move(whole), first, expression.getType());
}

Evaluator::Place Evaluator::element(const clang::ArraySubscriptExpr &expression) {
  const clang::Expr &base = *expression.getBase();
  const clang::Expr *array = base.getType()->isVectorType() ? &base : decayed_array(base);
  Place whole = array ? place(*array) : Place{Place::Memory, value(base)};
  const TermId index = integer(*expression.getIdx());
  if (whole.kind == Place::Memory)
    return {Place::Memory,
            advanced(address_of(whole), index, layouts_.bytes(expression.getType()))};
  std::optional<std::size_t> first;
  if (const auto number = terms_.value_of(index); number && *number >= 0 && *number < INT16_MAX)
    first = static_cast<std::size_t>(*number) * layouts_.parts(expression.getType()).size();
  return part_of(std::move(whole), first, expression.getType());
}

Evaluator::Place Evaluator::swizzle(const clang::ExtVectorElementExpr &expression) {
  Place whole =
      expression.isArrow() ? pointed_to(*expression.getBase()) : place(*expression.getBase());
  llvm::SmallVector<std::uint32_t, 4> lanes;
  expression.getEncodedElementAccess(lanes);
  if (whole.kind == Place::Memory && whole.lanes.empty())
    return {Place::Memory, whole.items, lanes};
  // The high half of three lanes has a fourth.
  auto &choices = whole.kind == Place::Memory ? whole.lanes : whole.items;
  if (whole.kind == Place::SomeSlots || std::ranges::max(lanes) >= choices.size())
    return whole.kind == Place::Memory ? Place{Place::Memory, address_of(whole)}
                                       : part_of(whole, std::nullopt, expression.getType());
  for (std::uint32_t &lane : lanes)
    lane = choices[lane];
  choices = lanes;
  return whole;
}

Evaluator::Value Evaluator::address_of(const Place &place) {
  const TermId unknown = terms_.unknown(Obstacle::Pointer);
  if (place.kind != Place::Memory)
    return {terms_.unknown(Obstacle::AddressTaken), unknown};
  return {place.items[0], place.lanes.empty() ? place.items[1] : unknown};
}

Evaluator::Value Evaluator::load(const Place &place, const clang::Expr &expression) {
  Value result = place.items;
  if (place.kind == Place::Slots) {
    for (TermId &item : result)
      item = slots_[item];
  } else if (place.kind == Place::SomeSlots) {
    result = unknowns(expression.getType(), Obstacle::AddressTaken);
  } else if (place.kind == Place::Memory) {
    note_use(place, expression, false);
    const bool is_private = place.items[0] == terms_.unknown(Obstacle::AddressTaken);
    result = unknowns(expression.getType(), is_private ? Obstacle::AddressTaken : Obstacle::Data);
  }
  return result;
}

void Evaluator::store(const Place &place, const clang::Expr &expression, const Value &value) {
  if (place.kind == Place::Memory)
    return note_use(place, expression, true);
  if (place.kind == Place::Temporary)
    return;
  const bool is_known = place.kind == Place::Slots && value.size() == place.items.size();
  for (std::size_t i = 0; i < place.items.size(); ++i)
    slots_[place.items[i]] = is_known ? value[i] : terms_.unknown(Obstacle::AddressTaken);
}

/// Only the bytes that must be touched count: not the padding of three lanes, nor other lanes.
void Evaluator::note_use(const Place &place, const clang::Expr &expression, bool is_write) {
  const clang::QualType type = expression.getType();
  const auto *vector = type->getAs<clang::VectorType>();
  const std::int64_t lane_bytes = layouts_.bytes(vector ? vector->getElementType() : type);
  std::int64_t first = 0, last = vector ? vector->getNumElements() - 1 : 0;
  if (!place.lanes.empty()) {
    first = std::ranges::min(place.lanes);
    last = std::ranges::max(place.lanes);
  }
  note_access(advanced(place.items, Terms::yes, first * lane_bytes),
              (last - first + 1) * lane_bytes, is_write, expression.getExprLoc());
}

void Evaluator::note_access(const Value &pointer, std::int64_t bytes, bool is_write,
                            clang::SourceLocation location, TermId condition) {
  if (terms_[pointer[0]].op != Op::unknown && bytes > 0 && bytes <= INT32_MAX)
    accesses_.push_back(
        {pointer[0], pointer[1], terms_.both(guard_, condition), bytes, is_write, location});
}

} // namespace kernelbind::frontend
