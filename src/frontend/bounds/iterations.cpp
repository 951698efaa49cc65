#include "frontend/bounds/iterations.hpp"

namespace kernelbind::frontend {

void Iterations::solve(llvm::ArrayRef<Carried> variables) {
  // A step may be a variable that the loop assigns and yet never changes.
  Terms::Replacements unchanged;
  for (const Carried &variable : variables)
    if (variable.next == variable.placeholder)
      unchanged[variable.placeholder] = variable.initial;
  for (const Carried &variable : variables)
    solutions_[variable.placeholder] =
        closed_form(variable, terms_.substitute(variable.next, counter_, unchanged));
}

TermId Iterations::closed_form(const Carried &variable, TermId next) {
  const auto [placeholder, initial, original_next] = variable;
  const TermId is_first = terms_.equal(counter_, Terms::no);
  if (!varies(next))
    return terms_.select(is_first, initial, next);

  // The forms below agree with the variable in all its bits, so they are exact while they fit it.
  bounds::Type type = terms_[placeholder].type;
  type.wraps = type.wraps && type.bits == 64;
  if (const auto step = step_of(next, placeholder)) {
    const TermId signed_step = terms_.convert({type.bits, true, true}, *step);
    return terms_.make(Op::add, type, initial, terms_.multiply(counter_, signed_step));
  }
  bounds::Term change = terms_[next];
  if (change.op == Op::convert && change.type.bits >= type.bits)
    change = terms_[change.operands[0]];
  auto [operand, amount, unused] = change.operands;
  if (change.op == Op::multiply && amount == placeholder)
    std::swap(operand, amount);
  if (change.op == Op::add && amount == operand) {
    change.op = Op::multiply;
    amount = terms_.constant(2);
  }
  if (arity(change.op) == 2 && change.type.bits >= type.bits && !varies(amount)) {
    TermId start = initial;
    if (operand == terms_.convert(bounds::non_negative, placeholder)) {
      operand = placeholder;
      start = terms_.convert(bounds::non_negative, initial);
    }
    if (operand == placeholder && change.op == Op::shift_right)
      return terms_.make(change.op, type, start, terms_.multiply(counter_, amount));
    if (operand == placeholder && (change.op == Op::multiply || change.op == Op::divide))
      return terms_.make(change.op, type, start,
                         terms_.make(Op::power, bounds::wide, amount, counter_));
  }
  return terms_.select(is_first, initial,
                       terms_.unknown(terms_.obstacle_in(next).value_or(Obstacle::Loop)));
}

std::optional<TermId> Iterations::step_of(TermId next, TermId placeholder) {
  if (next == placeholder)
    return Terms::no;
  const auto [op, type, operands] = terms_[next];
  if (type.bits < terms_[placeholder].type.bits)
    return std::nullopt;
  if (op == Op::convert)
    return step_of(operands[0], placeholder);
  if (op != Op::add && op != Op::subtract)
    return std::nullopt;
  const bool is_reversed = op == Op::add && varies(operands[1]);
  if (varies(operands[!is_reversed]))
    return std::nullopt;
  const auto rest = step_of(operands[is_reversed], placeholder);
  if (!rest)
    return std::nullopt;
  return terms_.make(op, bounds::wide, *rest, operands[!is_reversed]);
}

TermId Iterations::at(TermId term, TermId iteration) {
  if (iteration == counter_ || !varies(term))
    return term;
  Terms::Replacements replacements;
  replacements[counter_] = iteration;
  return terms_.substitute(term, counter_, replacements);
}

Iterations::Shape Iterations::shape_of(const bounds::Term &term, Shape a, Shape b) const {
  const Shape worse = std::max(a, b), bent = std::max(worse, Shape::Monotonic);
  const bool has_fixed = a == Shape::Fixed || b == Shape::Fixed;
  switch (term.op) {
  case Op::convert:
    return a;
  case Op::add:
  case Op::subtract:
  case Op::less:
  case Op::equal:
    return has_fixed || worse == Shape::Linear ? worse : Shape::Other;
  case Op::multiply:
    return has_fixed ? worse : Shape::Other;
  case Op::divide:
    // Any other divisor might pass through zero.
    return b == Shape::Fixed || (has_fixed && terms_[term.operands[1]].op == Op::power)
               ? bent
               : Shape::Other;
  case Op::power:
  case Op::shift_right:
  case Op::min:
  case Op::max:
    return has_fixed ? bent : Shape::Other;
  default:
    return Shape::Other;
  }
}

/// The shape of a comparison is that of the difference of its sides.
Iterations::Course Iterations::course_of(TermId term) {
  if (!varies(term) || term == counter_)
    return {term == counter_ ? Shape::Linear : Shape::Fixed, term};
  if (const auto found = courses_.find(term); found != courses_.end())
    return found->second;
  bounds::Term whole = terms_[term];
  Course course{Shape::Other, term};
  if (arity(whole.op) != 0 && whole.type != bounds::boolean) {
    const Course a = course_of(whole.operands[0]), b = course_of(whole.operands[1]);
    whole.type.wraps = whole.type.wraps && whole.type.bits == 64;
    course.shape = shape_of(whole, a.shape, b.shape);
    if (course.shape != Shape::Other)
      course.term = terms_.make(whole.op, whole.type, a.term, b.term);
  }
  return courses_[term] = course;
}

TermId Iterations::holds_before(TermId condition, TermId end) {
  return terms_.either(terms_.equal(end, Terms::no),
                       holds_up_to(condition, true, terms_.subtract(end, Terms::yes)));
}

TermId Iterations::holds_up_to(TermId condition, bool wanted, TermId last) {
  if (!varies(condition))
    return wanted ? condition : terms_.negation(condition);
  const std::tuple key(condition, static_cast<unsigned>(wanted), last);
  if (const auto found = proofs_.find(key); found != proofs_.end())
    return found->second;
  const bounds::Term term = terms_[condition];
  const auto [a, b, c] = term.operands;
  TermId proof = terms_.unknown(terms_.obstacle_in(condition).value_or(Obstacle::Loop));
  if (term.op == Op::negation) {
    proof = holds_up_to(a, !wanted, last);
  } else if (term.op == Op::both || term.op == Op::either) {
    const TermId first = holds_up_to(a, wanted, last), second = holds_up_to(b, wanted, last);
    proof =
        (term.op == Op::both) == wanted ? terms_.both(first, second) : terms_.either(first, second);
  } else if (term.op == Op::select && !varies(a)) {
    const TermId first = holds_up_to(b, wanted, last);
    proof = terms_.select(a, first, holds_up_to(c, wanted, last));
  } else if ((term.op == Op::less || term.op == Op::equal) &&
             shape_of(term, course_of(a).shape, course_of(b).shape) != Shape::Other) {
    proof = compare_up_to(term, wanted, last);
  }
  return proofs_[key] = proof;
}

/// The sides draw nearer or part, so what holds at both ends holds between them.
TermId Iterations::compare_up_to(const bounds::Term &comparison, bool wanted, TermId last) {
  const TermId a = course_of(comparison.operands[0]).term;
  const TermId b = course_of(comparison.operands[1]).term;
  const auto at_ends = [&](TermId term) {
    const TermId first = at(term, Terms::no);
    return terms_.both(first, at(term, last));
  };
  if (comparison.op == Op::equal && wanted)
    return at_ends(terms_.equal(a, b));
  if (comparison.op == Op::less)
    return at_ends(wanted ? terms_.less(a, b) : terms_.negation(terms_.less(a, b)));
  const TermId below = at_ends(terms_.less(a, b));
  return terms_.either(below, at_ends(terms_.less(b, a)));
}

TermId Iterations::slope_of(TermId term) {
  if (!varies(term) || term == counter_)
    return term == counter_ ? Terms::yes : Terms::no;
  if (const auto found = slopes_.find(term); found != slopes_.end())
    return found->second;
  const auto [op, type, operands] = terms_[term];
  const bool is_product = op == Op::multiply;
  const auto part = [&](TermId operand) {
    return is_product && !varies(operand) ? operand : slope_of(operand);
  };
  const TermId a = part(operands[0]), b = part(operands[1]);
  const TermId slope = terms_.make(op, bounds::wide, a, b);
  return slopes_[term] = slope;
}

TermId Iterations::first_failure(TermId condition) {
  const TermId unknown = terms_.unknown(terms_.obstacle_in(condition).value_or(Obstacle::Loop));
  const bool is_negated = terms_[condition].op == Op::negation;
  const auto [op, type, sides] = terms_[is_negated ? terms_[condition].operands[0] : condition];
  if (op != Op::less && op != Op::equal)
    return unknown;
  TermId room = terms_.subtract(sides[!is_negated], sides[is_negated]);
  if (course_of(room).shape != Shape::Linear)
    return unknown;
  // A guess, which counts only where it is proved right.
  const TermId step = terms_.subtract(Terms::no, slope_of(room));
  room = at(room, Terms::no);
  if (op == Op::less)
    room = terms_.add(room, is_negated ? step : terms_.subtract(step, Terms::yes));
  const TermId count = terms_.make(Op::max, bounds::wide,
                                   terms_.make(Op::divide, bounds::wide, room, step), Terms::no);
  const TermId fails = terms_.negation(at(condition, count));
  return terms_.select(terms_.both(fails, holds_before(condition, count)), count, unknown);
}

} // namespace kernelbind::frontend
