#include "onnx/loops/fold.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace kernelbind::onnx {
namespace {

/// An expression's values at a block of points. A real is the bits of a double.
using Column = Shape;

double as_real(std::int64_t bits) { return std::bit_cast<double>(bits); }

/// Rounds or wraps a result as its type does.
std::int64_t stored_in(Tensor &cell, auto value) {
  if constexpr (std::is_integral_v<decltype(value)>)
    cell.set_integer(0, value);
  else
    cell.set_real(0, value);
  return is_real(cell.type) ? std::bit_cast<std::int64_t>(cell.real(0)) : cell.integer(0);
}

class Folder {
public:
  explicit Folder(std::size_t size) : size_(size) {}

  /// Gives the variables their values at the points from `first` on, or at `first` throughout.
  void bind(const Point &variables, std::int64_t first, std::int64_t step) {
    std::int64_t stride = 1;
    for (auto each = variables.rbegin(); each != variables.rend(); stride *= extent_of(*each++))
      columns_[*each] = for_each_row([&](std::size_t row) {
        return (first + static_cast<std::int64_t>(row) * step) / stride % extent_of(*each);
      });
  }

  const Column &column(const Expr &expr) {
    if (const auto known = columns_.find(expr); known != columns_.end())
      return known->second;
    Column made = expr->kind == Term::Kind::Reduce ? reduced(expr) : computed(*expr);
    return columns_[expr] = std::move(made);
  }

private:
  Column for_each_row(auto value) const {
    Column made(size_);
    for (std::size_t row = 0; row < size_; ++row)
      made[row] = value(row);
    return made;
  }

  Column applied(const Term &term, Element type, const std::vector<const Column *> &inputs) const {
    Tensor cell = Tensor::zeros(term.type, {});
    return for_each_row([&](std::size_t row) {
      std::array<std::int64_t, 3> integers{};
      for (std::size_t index = 0; index < inputs.size(); ++index)
        integers.at(index) = (*inputs[index])[row];
      const auto reals = std::bit_cast<std::array<double, 3>>(integers);
      return is_real(type) ? stored_in(cell, term.function->folds.of_reals(reals.data()))
                           : stored_in(cell, term.function->folds.of_integers(integers.data()));
    });
  }

  Column computed(const Term &term) {
    std::vector<const Column *> inputs;
    for (const Expr &operand : term.operands)
      inputs.push_back(&column(operand));
    if (term.kind == Term::Kind::Apply)
      return applied(term, term.operands[0]->type, inputs);
    Tensor cell = Tensor::zeros(term.type, {});
    return for_each_row([&](std::size_t row) -> std::int64_t {
      const std::int64_t first = inputs.empty() ? 0 : (*inputs[0])[row];
      switch (term.kind) {
      case Term::Kind::Quotient:
        return first / term.numbers[0];
      case Term::Kind::Remainder:
        return first % term.numbers[0];
      case Term::Kind::Clamp:
        return std::clamp<std::int64_t>(first, 0, term.numbers[0]);
      case Term::Kind::Load:
        return is_real(term.type) ? std::bit_cast<std::int64_t>(term.storage->constant->real(first))
                                  : term.storage->constant->integer(first);
      case Term::Kind::Cast:
        return is_real(term.operands[0]->type) ? stored_in(cell, as_real(first))
                                               : stored_in(cell, first);
      default: // A literal is a sum of nothing.
        std::int64_t sum = term.numbers.back();
        for (std::size_t index = 0; index < inputs.size(); ++index)
          sum += (*inputs[index])[row] * term.numbers[index];
        return sum;
      }
    });
  }

  Column reduced(const Expr &reduction) {
    Column total = column(identity_of(reduction->function->name, reduction->type));
    for (std::int64_t point = 0, length = length_of(reduction); point < length; ++point) {
      Folder inner = *this;
      inner.bind(reduced_variables(reduction), point, 0);
      total = applied(*reduction, reduction->type, {&total, &inner.column(reduction->operands[0])});
    }
    return total;
  }

  std::size_t size_;
  std::map<Expr, Column> columns_;
};

} // namespace

bool can_fold(const Loop &loop) {
  constexpr std::int64_t most_steps = 1 << 16;
  const std::vector<Expr> reductions = loop.reductions();
  if (reductions.size() > 1 ||
      (!reductions.empty() && length_of(reductions[0]) > most_steps / loop.points()))
    return false;
  return !loop.is_update && std::ranges::all_of(subexpressions(loop.roots()), [](const Expr &expr) {
    if (expr->storage)
      return expr->storage->constant != nullptr;
    if (expr->is_index() || expr->operands.empty())
      return true;
    const Element type = expr->operands[0]->type;
    return type != Element::U64 &&
           (!expr->function || (is_real(type) ? expr->function->folds.of_reals != nullptr
                                              : expr->function->folds.of_integers != nullptr));
  });
}

void fold_into(const Loop &whole, Tensor &result) {
  constexpr std::int64_t block = 1024;
  const Loop loop = whole.simplified();
  for (std::int64_t first = 0, points = loop.points(); first < points; first += block) {
    Folder folder(std::min(block, points - first));
    folder.bind(loop.variables, first, 1);
    const Column &places = folder.column(loop.place), &values = folder.column(loop.value);
    for (std::size_t row = 0; row < places.size(); ++row)
      if (is_real(result.type))
        result.set_real(places[row], as_real(values[row]));
      else
        result.set_integer(places[row], values[row]);
  }
}

} // namespace kernelbind::onnx
