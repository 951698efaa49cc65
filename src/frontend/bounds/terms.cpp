#include "frontend/bounds/terms.hpp"

namespace kernelbind::frontend {
namespace {

/// Bounds the recursion of all that walks a term.
constexpr unsigned deepest_term = 400;

} // namespace

void Terms::clear() {
  nodes_.clear();
  ids_.clear();
  intern({Op::constant, bounds::boolean, {0}});
  intern({Op::constant, bounds::boolean, {1}});
}

Terms::Node Terms::describe(const bounds::Term &term) const {
  Node node{term};
  for (unsigned i = 0; i < arity(term.op); ++i) {
    const Node &operand = nodes_[term.operands[i]];
    node.newest = std::max(node.newest, operand.newest);
    node.depth = std::max(node.depth, operand.depth + 1);
    if (!node.obstacle)
      node.obstacle = operand.obstacle;
    node.may_hold = node.may_fail = node.may_hold && (operand.may_hold || operand.may_fail);
  }
  const auto operand = [&](unsigned i) -> const Node & { return nodes_[term.operands[i]]; };
  switch (term.op) {
  case Op::unknown:
    node.obstacle = static_cast<Obstacle>(term.operands[0]);
    node.may_hold = node.may_fail = false;
    break;
  case Op::counter:
  case Op::carried:
    node.newest = static_cast<TermId>(nodes_.size());
    break;
  case Op::negation:
    node.may_hold = operand(0).may_fail;
    node.may_fail = operand(0).may_hold;
    break;
  case Op::both:
    node.may_hold = operand(0).may_hold && operand(1).may_hold;
    node.may_fail = operand(0).may_fail || operand(1).may_fail;
    break;
  case Op::either:
    node.may_hold = operand(0).may_hold || operand(1).may_hold;
    node.may_fail = operand(0).may_fail && operand(1).may_fail;
    break;
  case Op::select:
    node.may_hold = node.may_fail =
        (operand(0).may_hold && (operand(1).may_hold || operand(1).may_fail)) ||
        (operand(0).may_fail && (operand(2).may_hold || operand(2).may_fail));
    break;
  default:
    break;
  }
  return node;
}

TermId Terms::intern(const bounds::Term &term) {
  const auto &[op, type, operands] = term;
  const std::uint64_t head = static_cast<unsigned>(op) << 16 | type.bits << 8 |
                             type.is_signed << 1 | static_cast<unsigned>(type.wraps);
  const auto [entry, is_new] = ids_.try_emplace(
      {head << 32 | operands[0], std::uint64_t{operands[1]} << 32 | operands[2]}, nodes_.size());
  if (is_new)
    nodes_.push_back(describe(term));
  return entry->second;
}

TermId Terms::unknown(Obstacle obstacle) {
  return leaf(Op::unknown, bounds::wide, static_cast<std::uint32_t>(obstacle));
}

TermId Terms::constant(std::int64_t value) {
  if (value == 0 || value == 1)
    return value ? yes : no;
  if (!bounds::everything.contains(value))
    return unknown(Obstacle::Undefined);
  return leaf(Op::constant, bounds::wide, static_cast<std::uint32_t>(value),
              static_cast<std::uint32_t>(value >> 32));
}

TermId Terms::leaf(Op op, bounds::Type type, std::uint32_t first, std::uint32_t second) {
  return intern({op, type, {first, second}});
}

TermId Terms::fresh(Op op, bounds::Type type) {
  return leaf(op, type, static_cast<std::uint32_t>(nodes_.size()));
}

std::optional<std::int64_t> Terms::value_of(TermId id) const {
  const bounds::Term &term = nodes_[id].term;
  return term.op == Op::constant ? std::optional(term.value()) : std::nullopt;
}

std::optional<TermId> Terms::simplify(Op op, bounds::Type type, TermId a, TermId b, TermId c) {
  const bounds::Term first = nodes_[a].term;
  // Two terms with an unknown in them may have one id and two values.
  const bool are_same = a == b && !nodes_[a].obstacle;
  switch (op) {
  case Op::convert:
    if (range_of(type).contains(range_of(first.type)))
      return a;
    break;
  case Op::negation:
    if (first.op == Op::negation)
      return first.operands[0];
    break;
  case Op::both:
  case Op::either: {
    const TermId neutral = op == Op::both ? yes : no, decisive = op == Op::both ? no : yes;
    if (a == decisive || b == neutral || a == b)
      return a;
    if (b == decisive || a == neutral)
      return b;
    break;
  }
  case Op::select:
    if (a == yes || b == c)
      return b;
    if (a == no)
      return c;
    break;
  case Op::add:
    if (a == no || b == no)
      return convert(type, a == no ? b : a);
    break;
  case Op::subtract:
  case Op::shift_right:
    if (b == no)
      return convert(type, a);
    if (are_same && op == Op::subtract)
      return no;
    break;
  case Op::multiply:
    if (a == no || b == no)
      return no;
    if (a == yes || b == yes)
      return convert(type, a == yes ? b : a);
    break;
  case Op::divide:
    if (b == yes)
      return convert(type, a);
    break;
  case Op::less:
  case Op::equal:
    if (are_same)
      return op == Op::equal ? yes : no;
    if (op == Op::equal && b == no && first.type == bounds::boolean)
      return negation(a);
    // The test of a lane that a comparison of vectors gave.
    if (b == no && first.op == Op::subtract && first.type == bounds::wide &&
        first.operands[0] == no && nodes_[first.operands[1]].term.type == bounds::boolean)
      return op == Op::less ? first.operands[1] : negation(first.operands[1]);
    break;
  default:
    break;
  }
  return std::nullopt;
}

TermId Terms::make(Op op, bounds::Type type, TermId a, TermId b, TermId c) {
  if (const auto simple = simplify(op, type, a, b, c))
    return *simple;
  const bounds::Term term{op, type, {a, b, c}};
  const Node node = describe(term);
  if (!node.may_hold && !node.may_fail)
    return unknown(node.obstacle.value_or(Obstacle::Undefined));
  if (node.depth > deepest_term)
    return unknown(Obstacle::Size);
  const auto x = value_of(a), y = value_of(b), z = value_of(c);
  if (!x || !y || !z)
    return intern(term);
  const bounds::Interval result =
      fit(apply(op, bounds::single(*x), bounds::single(*y), bounds::single(*z)), type);
  return result.is_single() ? constant(result.low) : unknown(Obstacle::Undefined);
}

TermId Terms::select(TermId condition, TermId a, TermId b) {
  const bool is_boolean = (*this)[a].type == bounds::boolean && (*this)[b].type == bounds::boolean;
  return make(Op::select, is_boolean ? bounds::boolean : bounds::wide, condition, a, b);
}

TermId Terms::truth(TermId a) {
  return (*this)[a].type == bounds::boolean ? a : negation(equal(a, no));
}

TermId Terms::substitute(TermId id, TermId first, Replacements &replacements) {
  if (!depends_on(id, first))
    return id;
  if (const auto found = replacements.find(id); found != replacements.end())
    return found->second;
  auto [op, type, operands] = (*this)[id];
  if (arity(op) == 0)
    return id;
  for (unsigned i = 0; i < arity(op); ++i)
    operands[i] = substitute(operands[i], first, replacements);
  const TermId result = make(op, type, operands[0], operands[1], operands[2]);
  return replacements[id] = result;
}

} // namespace kernelbind::frontend
