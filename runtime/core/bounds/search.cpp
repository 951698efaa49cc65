#include "core/bounds/search.hpp"

#include <ranges>

namespace kernelbind::bounds {
namespace {

constexpr TermId not_copied = UINT32_MAX;

bool is_variable(Op op) {
  return op == Op::counter || op == Op::global_id || op == Op::local_id || op == Op::group_id;
}

Interval at_least(std::int64_t value) { return {value, greatest}; }
Interval at_most(std::int64_t value) { return {-greatest, value}; }

/// The values that give a product in `product` with one of `factor`.
Interval other_factor(Interval product, Interval factor) {
  if (factor.low == 0 && product.low > 0)
    factor.low = 1;
  if (factor.high < 0)
    return other_factor({-product.high, -product.low}, {-factor.high, -factor.low});
  if (factor.low <= 0 || factor.is_empty())
    return everything;
  const auto down = [](std::int64_t a, std::int64_t b) { return a / b - (a % b < 0); };
  return {-down(-product.low, product.low < 0 ? factor.low : factor.high),
          down(product.high, product.high < 0 ? factor.high : factor.low)};
}

/// The values whose quotient by `divisor`, rounded either way, may be in `quotient`.
Interval dividend(Interval quotient, std::int64_t divisor, bool rounds_down) {
  const bool has_lower = !rounds_down && quotient.low <= 0;
  const bool has_higher = rounds_down || quotient.high >= 0;
  return {saturated_product(quotient.low, divisor) - (has_lower ? divisor - 1 : 0),
          saturated_product(quotient.high, divisor) + (has_higher ? divisor - 1 : 0)};
}

Interval without(Interval values, Interval other) {
  if (!other.is_single())
    return values;
  return {values.low + (values.low == other.low), values.high - (values.high == other.low)};
}

} // namespace

Search::Search(const Formulas &formulas, const Access &access) {
  // The second pass is for an access whose global ids must be tied to its other ids.
  for (bool is_done = false; !is_done;) {
    const bool used_groups = uses_groups_;
    terms_.clear();
    inputs_.clear();
    std::vector<TermId> copies(formulas.terms.size(), not_copied);
    offset_ = copy(formulas, access.offset, copies);
    guard_ = copy(formulas, access.guard, copies);
    is_done = uses_groups_ == used_groups;
  }
  std::vector<char> varies(terms_.size());
  for (TermId id = 0; id < terms_.size(); ++id) {
    const auto &[op, type, operands] = terms_[id];
    varies[id] = is_variable(op) || std::ranges::any_of(operands | std::views::take(arity(op)),
                                                        [&](TermId each) { return varies[each]; });
    if (varies[id])
      (is_variable(op) ? variables_ : dependents_).push_back(id);
  }
  values_.resize(terms_.size());
  is_required_.resize(terms_.size());
}

TermId Search::add(const Term &term) {
  const auto id = static_cast<TermId>(terms_.size());
  terms_.push_back(term);
  if (arity(term.op) == 0)
    inputs_.push_back(id);
  return id;
}

TermId Search::input(Op op, std::uint32_t dimension) {
  for (const TermId id : inputs_)
    if (terms_[id].op == op && terms_[id].operands[0] == dimension)
      return id;
  return add({op, non_negative, {dimension}});
}

TermId Search::copy(const Formulas &formulas, TermId id, std::vector<TermId> &copies) {
  if (copies[id] != not_copied)
    return copies[id];
  Term term = formulas.terms[id];
  const std::uint32_t dimension = term.operands[0];
  if (term.op == Op::global_id && uses_groups_) {
    const TermId first = add(
        {Op::multiply, wide, {input(Op::group_id, dimension), input(Op::local_size, dimension)}});
    const TermId place = add({Op::add, wide, {first, input(Op::local_id, dimension)}});
    return copies[id] = add({Op::add, wide, {place, input(Op::global_offset, dimension)}});
  }
  if (term.op >= Op::global_id && term.op <= Op::global_offset) {
    uses_groups_ |= term.op == Op::local_id || term.op == Op::group_id ||
                    term.op == Op::local_size || term.op == Op::num_groups;
    return copies[id] = input(term.op, dimension);
  }
  for (unsigned i = 0; i < arity(term.op); ++i)
    term.operands[i] = copy(formulas, term.operands[i], copies);
  return copies[id] = add(term);
}

Interval Search::unfitted(const Term &term) const {
  const auto &[a, b, c] = term.operands;
  return apply(term.op, values_[a], values_[b], values_[c]);
}

Interval Search::start() {
  whole_.clear();
  for (const TermId id : variables_)
    whole_.push_back(values_[id]);
  for (TermId id = 0; id < terms_.size(); ++id)
    if (const Term &term = terms_[id]; arity(term.op) != 0)
      values_[id] = fit(unfitted(term), term.type);
  return values_[offset_];
}

bool Search::require(TermId id, Interval values) {
  values = intersection(values_[id], values);
  if (values.is_empty())
    return false;
  values_[id] = values;
  is_required_[id] = true;
  return true;
}

/// False if the term cannot have the values that are required of it.
bool Search::narrow_operands(TermId id) {
  const Term &term = terms_[id];
  const auto [a, b, c] = term.operands;
  const Interval result = values_[id], x = values_[a], y = values_[b];
  const auto both = [&](Interval first, Interval second) {
    return require(a, first) && (arity(term.op) == 1 || require(b, second));
  };
  if (term.type.wraps && !range_of(term.type).contains(intersection(unfitted(term), everything)))
    return both(everything, everything);
  switch (term.op) {
  case Op::convert:
    return require(a, result);
  case Op::negation:
    return require(a, {1 - result.high, 1 - result.low});
  case Op::add:
    return both({result.low - y.high, result.high - y.low},
                {result.low - x.high, result.high - x.low});
  case Op::subtract:
    return both({result.low + y.low, result.high + y.high},
                {x.low - result.high, x.high - result.low});
  case Op::multiply:
    return both(other_factor(result, y), other_factor(result, x));
  case Op::divide:
    return both(y.is_single() && y.low > 0 ? dividend(result, y.low, false) : everything,
                everything);
  case Op::power:
    return both(at_least(1), {0, x.low > 1 ? 62 : greatest});
  case Op::shift_right:
    if (y.is_single() && y.low >= 0 && y.low < 62)
      return require(a, dividend(result, std::int64_t{1} << y.low, true));
    return both(everything, {0, result.low > 0 ? 62 : greatest});
  case Op::min:
    return both(y.low > result.high ? result : at_least(result.low),
                x.low > result.high ? result : at_least(result.low));
  case Op::max:
    return both(y.high < result.low ? result : at_most(result.high),
                x.high < result.low ? result : at_most(result.high));
  case Op::less:
    if (!result.is_single())
      return true;
    return result.low ? both(at_most(y.high - 1), at_least(x.low + 1))
                      : both(at_least(y.low), at_most(x.high));
  case Op::equal:
    return !result.is_single() || (result.low ? both(y, x) : both(without(x, y), without(y, x)));
  case Op::both:
  case Op::either:
    if (!result.is_single())
      return true;
    if (result.low == (term.op == Op::both))
      return both(result, result);
    return (y.contains(result.low) || require(a, result)) &&
           (x.contains(result.low) || require(b, result));
  case Op::select: {
    const bool may_be_first = x.contains(1) && !intersection(y, result).is_empty();
    if (may_be_first && x.contains(0) && !intersection(values_[c], result).is_empty())
      return true;
    return require(a, single(may_be_first)) && require(may_be_first ? b : c, result);
  }
  default:
    return both(everything, everything);
  }
}

/// False if the box holds no answer.
bool Search::narrow(Box &box) {
  for (std::size_t i = 0; i < box.size(); ++i)
    values_[variables_[i]] = box[i];
  std::ranges::fill(is_required_, false);
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    for (const TermId id : dependents_) {
      const Interval values = fit(unfitted(terms_[id]), terms_[id].type);
      if (!is_required_[id])
        values_[id] = values;
      else if (!require(id, values))
        return false;
    }
    if (!require(guard_, single(1)) || (wanted_ && !require(offset_, *wanted_)))
      return false;
    for (const TermId id : std::views::reverse(dependents_))
      if (is_required_[id] && !narrow_operands(id))
        return false;
  }
  for (std::size_t i = 0; i < box.size(); ++i)
    box[i] = values_[variables_[i]];
  return true;
}

bool Search::is_witness(const Box &box, std::int64_t Interval::*end) {
  for (std::size_t i = 0; i < box.size(); ++i)
    values_[variables_[i]] = single(box[i].*end);
  for (const TermId id : dependents_)
    values_[id] = fit(unfitted(terms_[id]), terms_[id].type);
  const Interval offset = values_[offset_];
  return values_[guard_] == single(1) &&
         (!wanted_ || (offset.is_single() && wanted_->contains(offset.low)));
}

bool Search::search(Box box, int &tries) {
  if (tries <= 0)
    return false;
  --tries;
  if (!narrow(box))
    return false;
  if (is_witness(box, &Interval::low) || is_witness(box, &Interval::high))
    return true;

  // A loop's first iteration has conditions of its own, and a short loop is often one that doubles.
  const auto is_short_loop = [&](std::size_t i) {
    return terms_[variables_[i]].op == Op::counter && !box[i].is_single() &&
           (box[i].low == 0 || box[i].high < 64);
  };
  const auto urgency = [&](std::size_t i) {
    return is_short_loop(i) ? INT64_MAX : box[i].high - box[i].low;
  };
  if (box.empty())
    return false;
  const std::size_t i = std::ranges::max(std::views::iota(std::size_t{0}, box.size()), {}, urgency);
  const auto [low, high] = box[i];
  if (low == high)
    return false;
  // A counter with no known end is tried at small values first.
  std::int64_t middle = low + (high - low) / 2;
  if (terms_[variables_[i]].op == Op::counter && (low == 0 || high > INT32_MAX / 2))
    middle = std::min(middle, saturated_product(low, 256));
  box[i] = {low, middle};
  // Neither half may use up all the tries, since either may hold the answer.
  const int kept = tries / 8;
  tries -= kept;
  const bool is_found = search(box, tries);
  tries += kept;
  box[i] = {middle + 1, high};
  return is_found || search(std::move(box), tries);
}

std::optional<std::int64_t> Search::find(std::optional<Interval> wanted, int &tries) {
  wanted_ = wanted;
  if (!search(whole_, tries))
    return std::nullopt;
  return values_[offset_].low;
}

} // namespace kernelbind::bounds
