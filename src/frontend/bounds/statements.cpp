// Statements, branches and jumps.
#include "frontend/bounds/evaluator.hpp"

#include <clang/AST/ASTContext.h>

namespace kernelbind::frontend {
namespace {

bool ends_in_jump(const clang::Stmt *statement) {
  if (const auto *block = llvm::dyn_cast<clang::CompoundStmt>(statement))
    return !block->body_empty() && ends_in_jump(block->body_back());
  return llvm::isa<clang::ReturnStmt, clang::ContinueStmt, clang::BreakStmt>(statement);
}

} // namespace

/// What follows `if (data) { ...; return; }` is its other side, so that what both do can be told.
void Evaluator::execute_block(llvm::ArrayRef<clang::Stmt *> statements, unsigned depth) {
  constexpr unsigned deepest = 8;
  for (; !statements.empty(); statements = statements.drop_front()) {
    const auto *choice = llvm::dyn_cast<clang::IfStmt>(statements.front());
    if (!choice || choice->getElse() || !ends_in_jump(choice->getThen()) || is_stopped()) {
      execute(statements.front());
      continue;
    }
    const TermId taken = condition(*choice->getCond());
    const auto leave = [&] { execute(choice->getThen()); };
    if (terms_.obstacle_in(taken) && depth < deepest) {
      branch(taken, leave, [&] { execute_block(statements.drop_front(), depth + 1); });
      return;
    }
    branch(taken, leave);
  }
}

void Evaluator::execute(const clang::Stmt *statement) {
  using clang::Stmt;
  if (!statement || is_stopped())
    return;
  const std::size_t lasting = slots_.size();
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto body = llvm::cast<clang::CompoundStmt>(statement)->body();
    return scoped([&] { execute_block({body.begin(), body.end()}); });
  }
  case Stmt::AttributedStmtClass:
  case Stmt::LabelStmtClass:
    return scoped([&] {
      for (const Stmt *child : statement->children())
        execute(child);
    });
  case Stmt::DeclStmtClass:
    for (const clang::Decl *declaration : llvm::cast<clang::DeclStmt>(statement)->decls())
      if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(declaration))
        declare(*variable);
    return;
  case Stmt::IfStmtClass: {
    const auto &choice = *llvm::cast<clang::IfStmt>(statement);
    branch(
        condition(*choice.getCond()), [&] { execute(choice.getThen()); },
        [&] { execute(choice.getElse()); });
    return;
  }
  case Stmt::SwitchStmtClass:
    return execute_switch(*llvm::cast<clang::SwitchStmt>(statement));
  case Stmt::ForStmtClass:
    return scoped([&] {
      const auto &loop = *llvm::cast<clang::ForStmt>(statement);
      execute(loop.getInit());
      execute_loop({loop, loop.getCond(), loop.getBody(), loop.getInc(), nullptr}, lasting);
    });
  case Stmt::WhileStmtClass: {
    const auto &loop = *llvm::cast<clang::WhileStmt>(statement);
    return execute_loop({loop, loop.getCond(), loop.getBody(), nullptr, nullptr}, lasting);
  }
  case Stmt::DoStmtClass: {
    const auto &loop = *llvm::cast<clang::DoStmt>(statement);
    if (const auto test = loop.getCond()->getIntegerConstantExpr(parsed_.context);
        !test || *test != 0)
      return execute_loop({loop, nullptr, loop.getBody(), nullptr, loop.getCond()}, lasting);
    return catching(Jump::Break,
                    [&] { catching(Jump::Continue, [&] { execute(loop.getBody()); }); });
  }
  case Stmt::BreakStmtClass:
    return jump(Jump::Break, slots_);
  case Stmt::ContinueStmtClass:
    return jump(Jump::Continue, slots_);
  case Stmt::ReturnStmtClass: {
    const clang::Expr *result = llvm::cast<clang::ReturnStmt>(statement)->getRetValue();
    return jump(Jump::Return, returned(result ? value(*result) : Value()));
  }
  default:
    if (const auto *expression = llvm::dyn_cast<clang::Expr>(statement))
      value(*expression);
  }
}

void Evaluator::jump(Jump::Kind kind, Value values) {
  steps_ += values.size() / 16;
  if (guard_ != Terms::no)
    jumps_.push_back({kind, Terms::yes, std::move(values)});
  guard_ = Terms::no;
}

/// Goes on after a construct that was entered under `guard`.
void Evaluator::resume(TermId guard, std::size_t first_jump) {
  guard_ = guard;
  for (const Jump &pending : llvm::drop_begin(jumps_, first_jump))
    guard_ = terms_.both(guard_, terms_.negation(pending.condition));
  steps_ += jumps_.size() - first_jump;
}

/// Gives the accesses of a branch their guards. One that both sides make needs no condition.
void Evaluator::join_accesses(TermId guard, TermId condition, std::size_t first,
                              std::size_t second) {
  const std::size_t end = accesses_.size();
  llvm::SmallDenseMap<std::tuple<TermId, TermId, std::int64_t>, std::size_t> of_first;
  const auto key = [&](std::size_t i) {
    const FoundAccess &access = accesses_[i];
    return std::tuple(access.buffer, access.offset, access.is_write ? access.bytes : -access.bytes);
  };
  for (std::size_t i = first; i < second && second < end; ++i)
    if (accesses_[i].guard != Terms::no)
      of_first.try_emplace(key(i), i);
  for (std::size_t i = second; i < end; ++i)
    if (const auto found = of_first.find(key(i)); found != of_first.end()) {
      FoundAccess common = accesses_[found->second];
      common.guard = terms_.both(guard, terms_.both(common.guard, accesses_[i].guard));
      // Then it says all that the two say.
      if (accesses_[found->second].guard == accesses_[i].guard)
        accesses_[found->second].guard = accesses_[i].guard = Terms::no;
      accesses_.push_back(common);
    }
  for (std::size_t i = first; i < end; ++i) {
    const TermId taken = terms_.both(guard, i < second ? condition : terms_.negation(condition));
    accesses_[i].guard = terms_.both(taken, accesses_[i].guard);
  }
  steps_ += end - first;
}

bool Evaluator::branch(TermId condition, Action first, Action second) {
  const TermId guard = guard_;
  const std::size_t first_jump = jumps_.size(), first_access = accesses_.size();
  // Then each side starts with no guard, so that what both do can be told.
  const bool is_unknown = terms_.obstacle_in(condition) && guard != Terms::no;
  const auto side = [&](TermId taken, Action action) {
    const std::size_t first_own = jumps_.size();
    guard_ = is_unknown ? Terms::yes : terms_.both(guard, taken);
    if (action && guard_ != Terms::no)
      scoped(action);
    for (Jump &pending : llvm::drop_begin(jumps_, first_own))
      pending.condition = terms_.both(taken, pending.condition);
    return guard_ != Terms::no;
  };
  Value other = slots_;
  const bool first_ends = side(condition, first);
  const std::size_t first_of_second = accesses_.size();
  std::swap(slots_, other);
  const bool second_ends = side(terms_.negation(condition), second);
  if (is_unknown)
    join_accesses(guard, condition, first_access, first_of_second);
  if (first_ends)
    slots_ = selected(second_ends ? condition : Terms::yes, std::move(other), slots_);
  resume(first_ends || second_ends ? guard : Terms::no, first_jump);
  return first_ends;
}

void Evaluator::catching(Jump::Kind kind, Action action) {
  const TermId guard = guard_;
  const std::size_t first_jump = jumps_.size();
  scoped(action);
  bool is_reached = guard_ != Terms::no;
  for (const Jump &pending : llvm::reverse(llvm::drop_begin(jumps_, first_jump)))
    if (pending.kind == kind) {
      slots_ = selected(is_reached ? pending.condition : Terms::yes, pending.values, slots_);
      is_reached = true;
    }
  // The other jumps can no longer rely on these coming first.
  TermId none_taken = Terms::yes;
  for (Jump &pending : llvm::drop_begin(jumps_, first_jump))
    if (pending.kind == kind)
      none_taken = terms_.both(none_taken, terms_.negation(pending.condition));
    else
      pending.condition = terms_.both(none_taken, pending.condition);
  jumps_.erase(std::remove_if(jumps_.begin() + static_cast<std::ptrdiff_t>(first_jump),
                              jumps_.end(),
                              [&](const Jump &pending) { return pending.kind == kind; }),
               jumps_.end());
  resume(is_reached ? guard : Terms::no, first_jump);
}

TermId Evaluator::matches(const clang::CaseStmt &label, TermId chosen, bounds::Type type) {
  if (label.getRHS())
    return terms_.unknown(Obstacle::Construct);
  const std::int64_t number =
      label.getLHS()->EvaluateKnownConstInt(parsed_.context).extOrTrunc(64).getSExtValue();
  return terms_.equal(chosen,
                      terms_.convert({type.bits, type.is_signed, true}, terms_.constant(number)));
}

/// Each run of statements between labels is a branch, which is also taken by falling into it.
void Evaluator::execute_switch(const clang::SwitchStmt &statement) {
  const TermId chosen = integer(*statement.getCond());
  const llvm::ArrayRef<Part> parts = layouts_.parts(statement.getCond()->getType());
  const bounds::Type type = parts.empty() ? bounds::wide : parts[0].type;
  TermId is_default = Terms::yes;
  for (const auto *label = statement.getSwitchCaseList(); label; label = label->getNextSwitchCase())
    if (const auto *each = llvm::dyn_cast<clang::CaseStmt>(label))
      is_default = terms_.both(is_default, terms_.negation(matches(*each, chosen, type)));

  catching(Jump::Break, [&] {
    const auto body = llvm::cast<clang::CompoundStmt>(statement.getBody())->body();
    TermId is_entered = Terms::no;
    for (auto begin = body.begin(), end = begin; begin != body.end(); begin = end) {
      end = std::find_if(begin + 1, body.end(), [](const clang::Stmt *each) {
        return llvm::isa<clang::SwitchCase>(each);
      });
      const clang::Stmt *first = *begin;
      while (const auto *label = llvm::dyn_cast<clang::SwitchCase>(first)) {
        const auto *each = llvm::dyn_cast<clang::CaseStmt>(label);
        is_entered = terms_.either(is_entered, each ? matches(*each, chosen, type) : is_default);
        first = label->getSubStmt();
      }
      if (!branch(is_entered, [&] {
            execute(first);
            std::for_each(begin + 1, end, [&](const clang::Stmt *each) { execute(each); });
          }))
        is_entered = Terms::no;
    }
  });
}

} // namespace kernelbind::frontend
