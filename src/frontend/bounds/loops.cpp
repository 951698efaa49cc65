// Loops: which iterations are reached, and what is known after the last.
#include "frontend/bounds/evaluator.hpp"
#include "frontend/bounds/iterations.hpp"

namespace kernelbind::frontend {

void Evaluator::execute_loop(const LoopParts &loop, std::size_t lasting) {
  const TermId guard = guard_;
  const std::size_t first_access = accesses_.size(), first_jump = jumps_.size();
  Iterations iterations(terms_);
  llvm::SmallVector<Iterations::Carried> carried;
  llvm::SmallVector<std::uint32_t> changed;
  for (const clang::VarDecl *variable : survey_->assigned_in(loop.whole)) {
    ++steps_;
    const Value slots = first_slots_.count(variable) ? named(*variable, variable->getType()).items
                                                     : borrowed_.lookup(variable);
    for (const std::uint32_t slot : slots)
      if (!iterations.varies(slots_[slot])) {
        const TermId placeholder = terms_.fresh(Op::carried, slot_types_[slot]);
        carried.push_back({placeholder, std::exchange(slots_[slot], placeholder), Terms::no});
        changed.push_back(slot);
      }
  }

  TermId test = loop.test_before ? condition(*loop.test_before) : Terms::yes;
  const Value after_test = slots_;
  guard_ = terms_.both(guard_, test);
  catching(Jump::Continue, [&] { execute(loop.body); });
  execute(loop.step);
  TermId goes_on = loop.test_after ? condition(*loop.test_after) : Terms::yes;
  // Then the slots tell nothing, but no second iteration is reached either.
  if (guard_ == Terms::no)
    goes_on = Terms::no;
  const bool may_end = test != Terms::yes || loop.test_after;
  for (std::size_t i = 0; i < carried.size(); ++i)
    carried[i].next = slots_[changed[i]];
  iterations.solve(carried);

  test = iterations.resolve(test);
  goes_on = iterations.resolve(goes_on);
  bool may_break = false, may_return = false;
  for (Jump &pending : llvm::drop_begin(jumps_, first_jump)) {
    pending.condition = iterations.resolve(pending.condition);
    goes_on = terms_.both(goes_on, terms_.negation(pending.condition));
    (pending.kind == Jump::Return ? may_return : may_break) = true;
  }
  TermId is_reached = iterations.holds_so_far(test);
  if (goes_on != Terms::yes || terms_.obstacle_in(is_reached))
    is_reached = iterations.holds_before(terms_.both(test, goes_on), iterations.counter());
  for (FoundAccess &access : llvm::drop_begin(accesses_, first_access)) {
    ++steps_;
    access.buffer = iterations.resolve(access.buffer);
    access.offset = iterations.resolve(access.offset);
    access.guard = terms_.both(iterations.resolve(access.guard), is_reached);
  }

  // Most loops leave nothing that needs their count.
  const TermId unknown = terms_.unknown(terms_.obstacle_in(is_reached).value_or(Obstacle::Loop));
  const bool needs_count =
      may_return || llvm::any_of(changed, [&](std::uint32_t slot) { return slot < lasting; });
  const TermId count = needs_count ? iterations.first_failure(test) : unknown;
  for (const std::uint32_t slot : changed) {
    const TermId last = iterations.resolve(after_test[slot]);
    // A loop that is left from its middle has run part of one more iteration.
    slots_[slot] = may_break || loop.test_after ? unknown : iterations.at(last, count);
  }
  leave_loop(iterations, count, first_jump);
  // A loop that can end is taken to end, as a launch that hangs has no result either.
  resume(may_end || may_break ? guard : Terms::no, first_jump);
}

/// Replaces the loop's jumps by one return, which is known only not to be taken.
void Evaluator::leave_loop(Iterations &iterations, TermId count, std::size_t first_jump) {
  TermId never_returns = Terms::yes;
  for (const Jump &pending : llvm::drop_begin(jumps_, first_jump))
    if (pending.kind == Jump::Return) {
      const TermId stays = terms_.negation(pending.condition);
      never_returns = terms_.both(
          never_returns, iterations.varies(stays) ? iterations.holds_before(stays, count) : stays);
    }
  jumps_.resize(first_jump);
  if (never_returns == Terms::yes)
    return;
  const TermId unknown = terms_.unknown(Obstacle::Loop);
  const std::size_t size = layouts_.parts(functions_.back()->getReturnType()).size();
  jumps_.push_back({Jump::Return, terms_.both(terms_.negation(never_returns), unknown),
                    Value(size + borrowed_slots_, unknown)});
}

} // namespace kernelbind::frontend
