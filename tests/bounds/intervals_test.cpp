// The arithmetic of intervals, and the search, against trying every value.
#include "core/bounds/search.hpp"

#include "support/catch.hpp"

#include <random>

using namespace kernelbind::bounds;

namespace {

class RandomTerms {
public:
  int between(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }
  Op op_between(Op low, Op high) {
    return static_cast<Op>(between(static_cast<int>(low), static_cast<int>(high)));
  }
  Type type() {
    return {std::array<std::uint8_t, 4>{4, 8, 32, 64}[between(0, 3)], between(0, 1) != 0,
            between(0, 1) != 0};
  }
  Interval interval() {
    const std::int64_t centre =
        std::array<std::int64_t, 5>{0, 0, 128, -(1LL << 31), greatest}[between(0, 4)];
    const std::int64_t low = std::min(centre + between(-9, 9), greatest);
    return {low, std::min(low + between(0, 6), greatest)};
  }

  TermId number(int depth) {
    if (depth == 0 && between(0, 1))
      return add({Op::global_id, non_negative, {static_cast<std::uint32_t>(between(0, 1))}});
    if (depth == 0) {
      const std::int64_t value = between(-3, 9);
      return add({Op::constant,
                  wide,
                  {static_cast<std::uint32_t>(value), static_cast<std::uint32_t>(value >> 32)}});
    }
    if (between(0, 9) == 0)
      return add({Op::select, wide, {condition(depth - 1), number(depth - 1), number(0)}});
    return add(
        {op_between(Op::add, Op::max), type(), {number(depth - 1), number(between(0, depth - 1))}});
  }

  TermId condition(int depth) {
    if (between(0, 9) == 0)
      return add({});
    if (depth == 0 || between(0, 1))
      return add({op_between(Op::less, Op::equal), boolean, {number(depth), number(0)}});
    if (between(0, 2) == 0)
      return add({Op::negation, boolean, {condition(depth - 1)}});
    return add(
        {op_between(Op::both, Op::either), boolean, {condition(depth - 1), condition(depth - 1)}});
  }

  Formulas formulas;

private:
  TermId add(const Term &term) {
    formulas.terms.push_back(term);
    return static_cast<TermId>(formulas.terms.size() - 1);
  }

  std::mt19937 random_{1};
};

Interval value_at(const Formulas &formulas, TermId id, std::array<int, 2> ids) {
  const Term &term = formulas.terms[id];
  if (arity(term.op) == 0)
    return term.op == Op::unknown
               ? Interval()
               : single(term.op == Op::constant ? term.value() : ids[term.operands[0]]);
  std::array<Interval, 3> operands;
  for (unsigned i = 0; i < arity(term.op); ++i)
    operands[i] = value_at(formulas, term.operands[i], ids);
  return fit(apply(term.op, operands[0], operands[1], operands[2]), term.type);
}

} // namespace

TEST_CASE("an interval holds the result for each of its values") {
  RandomTerms random;
  int defined = 0, wrong = 0;
  for (int round = 0; round < 5000; ++round) {
    const Op op = random.op_between(Op::add, Op::equal);
    const Type type = random.type();
    const Interval a = random.interval(), b = random.interval();
    const Interval all = fit(apply(op, a, b, {}), type);
    for (std::int64_t x = a.low; x <= a.high; ++x)
      for (std::int64_t y = b.low; y <= b.high; ++y)
        if (const Interval one = fit(apply(op, single(x), single(y), {}), type); !one.is_empty()) {
          ++defined;
          wrong += !one.is_single() || !all.contains(one);
        }
  }
  CHECK(defined > 30'000);
  CHECK(wrong == 0);
}

TEST_CASE("the search finds an offset just if a work-item has it") {
  RandomTerms random;
  constexpr int side = 8;
  int found = 0;
  for (int round = 0; round < 2000; ++round) {
    random.formulas = {};
    Access access;
    access.offset = random.number(2);
    access.guard = random.condition(2);
    const Interval wanted{random.between(-5, 20), greatest};
    bool exists = false;
    for (int item = 0; item < side * side; ++item) {
      const std::array ids{item % side, item / side};
      exists |= value_at(random.formulas, access.guard, ids) == single(1) &&
                !intersection(value_at(random.formulas, access.offset, ids), wanted).is_empty();
    }
    Search search(random.formulas, access);
    for (const TermId input : search.inputs())
      if (const Term &term = search.term(input); term.op != Op::unknown)
        search.set(input, term.op == Op::constant ? single(term.value()) : Interval{0, side - 1});
    search.start();
    int tries = 1000;
    INFO("round " << round);
    REQUIRE(search.find(wanted, tries).has_value() == exists);
    found += exists;
  }
  CHECK(found > 200);
}
