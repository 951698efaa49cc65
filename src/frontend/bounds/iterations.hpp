// The algebra of one loop. Its body is evaluated once, with a placeholder for each variable that it
// changes. This finds what the placeholders are in iteration `counter()`, counted from zero.
#pragma once

#include "frontend/bounds/terms.hpp"

#include <llvm/ADT/ArrayRef.h>

namespace kernelbind::frontend {

class Iterations {
public:
  struct Carried {
    TermId placeholder; ///< It must be made after this object.
    TermId initial;
    TermId next;
  };

  explicit Iterations(Terms &terms)
      : terms_(terms), counter_(terms.fresh(Op::counter, bounds::non_negative)) {}

  TermId counter() const { return counter_; }
  void solve(llvm::ArrayRef<Carried> variables);

  /// The term with the counter in place of the placeholders. The functions below take such terms.
  TermId resolve(TermId term) { return terms_.substitute(term, counter_, solutions_); }
  bool varies(TermId term) const { return terms_.depends_on(term, counter_); }
  TermId at(TermId term, TermId iteration);

  /// True only if `condition` holds in each iteration before `end`. That it is false means nothing.
  TermId holds_before(TermId condition, TermId end);
  /// The same, up to and with the counter's iteration.
  TermId holds_so_far(TermId condition) { return holds_up_to(condition, true, counter_); }
  /// The first iteration in which `condition` fails.
  TermId first_failure(TermId condition);

private:
  /// How a term changes with the counter.
  enum class Shape { Fixed, Linear, Monotonic, Other };
  /// A term that is undefined where the original wraps, and so keeps its shape.
  struct Course {
    Shape shape;
    TermId term;
  };

  TermId closed_form(const Carried &variable, TermId next);
  std::optional<TermId> step_of(TermId next, TermId placeholder);
  Course course_of(TermId term);
  /// What a linear term gains in an iteration.
  TermId slope_of(TermId term);
  Shape shape_of(const bounds::Term &term, Shape a, Shape b) const;
  TermId holds_up_to(TermId condition, bool wanted, TermId last);
  TermId compare_up_to(const bounds::Term &comparison, bool wanted, TermId last);

  Terms &terms_;
  TermId counter_;
  Terms::Replacements solutions_, slopes_;
  llvm::DenseMap<TermId, Course> courses_;
  llvm::DenseMap<std::tuple<TermId, unsigned, TermId>, TermId> proofs_;
};

} // namespace kernelbind::frontend
