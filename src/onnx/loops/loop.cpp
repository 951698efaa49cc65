#include "onnx/loops/loop.hpp"

#include <algorithm>
#include <cstdlib>

namespace kernelbind::onnx {
namespace {

std::optional<Substitution> find_split(const Loop &loop) {
  for (const Expr &expr : subexpressions(loop.roots())) {
    if (expr->kind != Term::Kind::Quotient && expr->kind != Term::Kind::Remainder)
      continue;
    for (const auto &[part, factor] : Linear(Index(expr->operands[0])).factors) {
      const std::int64_t period = expr->numbers[0] / std::abs(factor), extent = extent_of(part);
      if (part->kind == Term::Kind::Variable && expr->numbers[0] % factor == 0 && period > 1 &&
          period < extent && extent % period == 0)
        return Substitution{{part, flattened(variables_for({extent / period, period}))}};
    }
  }
  return std::nullopt;
}

/// Each index in which a variable is a term, a lone variable included.
std::vector<Linear> uses_of_variables(const Loop &loop) {
  std::vector<Linear> uses;
  const auto note = [&](const Expr &expr) {
    if (expr && (expr->kind == Term::Kind::Variable || expr->kind == Term::Kind::Sum))
      uses.emplace_back(Index(expr));
  };
  std::ranges::for_each(loop.roots(), note);
  for (const Expr &expr : subexpressions(loop.roots()))
    if (expr->kind == Term::Kind::Reduce)
      note(expr->operands[0]);
    else if (expr->kind != Term::Kind::Sum)
      std::ranges::for_each(expr->operands, note);
  return uses;
}

std::optional<Substitution> find_merge(const Loop &loop) {
  const std::vector<Linear> uses = uses_of_variables(loop);
  std::vector<Point> nests{loop.variables, loop.sequence};
  for (const Expr &reduction : loop.reductions())
    nests.push_back(reduced_variables(reduction));
  for (const Point &nest : nests)
    for (std::size_t index = 1; index < nest.size(); ++index) {
      const Index &slow = nest[index - 1], &fast = nest[index];
      const std::int64_t extent = extent_of(slow) * extent_of(fast);
      if (extent <= INT32_MAX && std::ranges::all_of(uses, [&](const Linear &use) {
            return use.factor_of(slow) == use.factor_of(fast) * extent_of(fast);
          }))
        return Substitution{{slow, 0}, {fast, variable(extent)}};
    }
  return std::nullopt;
}

} // namespace

bool Loop::covers(std::int64_t count) const {
  return !condition && !is_update && points() == count && is_dense_index(place, count);
}

Loop Loop::rewritten(Rewriter rewriter) const {
  const auto nest = [&](const Point &old) {
    std::vector<Expr> indices;
    for (const Index &each : old)
      indices.push_back(rewriter(each));
    return variables_in(indices);
  };
  return {nest(variables), Index(rewriter(place)), rewriter(value), rewriter(condition),
          is_update,       nest(sequence)};
}

Loop Loop::with_loads_of(const StoragePtr &storage,
                         const std::function<Expr(const Index &)> &element) const {
  return rewritten(Rewriter([&](const Expr &expr) {
    return expr->storage == storage ? element(Index(expr->operands[0])) : expr;
  }));
}

Loop Loop::simplified() const {
  Loop loop = *this;
  for (const auto find : {find_split, find_merge})
    while (const std::optional<Substitution> change = find(loop))
      loop = loop.rewritten(Rewriter(*change));
  return loop;
}

Loop dense_loop(const Point &variables, const Expr &value) {
  const Index place = flattened(variables);
  return {variables_in({place}), place, value};
}

Loop copy_loop(const StoragePtr &from) {
  const Index each = variable(from->count);
  return dense_loop({each}, load(from, each));
}

} // namespace kernelbind::onnx
