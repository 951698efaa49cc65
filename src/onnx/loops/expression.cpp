#include "onnx/loops/expression.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <algorithm>

namespace kernelbind::onnx {
namespace {

Shape key_of(const Term &term) {
  Shape key{static_cast<std::int64_t>(term.kind), static_cast<std::int64_t>(term.type),
            reinterpret_cast<std::intptr_t>(term.function),
            reinterpret_cast<std::intptr_t>(term.storage.get()), std::ssize(term.operands)};
  for (const Expr &operand : term.operands)
    key.push_back(static_cast<std::int64_t>(operand->serial));
  llvm::append_range(key, term.numbers);
  return key;
}

void list_after_operands(const Expr &expr, llvm::SmallPtrSetImpl<const Term *> &seen,
                         std::vector<Expr> &list) {
  if (!expr || !seen.insert(&*expr).second)
    return;
  for (const Expr &operand : expr->operands)
    list_after_operands(operand, seen, list);
  list.push_back(expr);
}

} // namespace

bool Expr::operator<(const Expr &other) const { return term_->serial < other->serial; }

Expr make_term(Term term) {
  thread_local std::map<Shape, std::weak_ptr<const Term>> living;
  thread_local std::uint64_t last_serial = 0;
  term.serial = ++last_serial;
  if (term.kind == Term::Kind::Variable) {
    term.variables = {{term.serial, term.numbers[0]}};
    return Expr(std::make_shared<const Term>(std::move(term)));
  }
  const auto [entry, is_new] = living.try_emplace(key_of(term));
  if (!is_new)
    return Expr(entry->second.lock());

  for (const Expr &operand : term.operands)
    term.variables.insert(operand->variables.begin(), operand->variables.end());
  if (term.kind == Term::Kind::Reduce)
    for (const Expr &bound : llvm::drop_begin(term.operands))
      term.variables.erase(bound->serial);
  const std::shared_ptr<const Term> made(new Term(std::move(term)),
                                         [place = entry](const Term *dead) {
                                           living.erase(place);
                                           delete dead;
                                         });
  entry->second = made;
  return Expr(made);
}

std::int64_t points_of(const Variables &variables) {
  constexpr std::int64_t most = std::int64_t{1} << 48;
  std::int64_t points = 1;
  for (const auto &[serial, extent] : variables)
    points = points > most / extent ? most : points * extent;
  return points;
}

std::vector<Expr> subexpressions(const std::vector<Expr> &roots) {
  llvm::SmallPtrSet<const Term *, 32> seen;
  std::vector<Expr> list;
  for (const Expr &root : roots)
    list_after_operands(root, seen, list);
  return list;
}

std::vector<Expr> subexpressions(const std::vector<Expr> &roots, Term::Kind kind) {
  std::vector<Expr> list = subexpressions(roots);
  std::erase_if(list, [&](const Expr &expr) { return expr->kind != kind; });
  return list;
}

} // namespace kernelbind::onnx
