// The work of one generated kernel: at each point of some variables, store a value.
#pragma once

#include "onnx/loops/formula.hpp"

namespace kernelbind::onnx {

/// All the reductions in a loop depend on the same variables, which are the loop's own.
struct Loop {
  Point variables; ///< The slowest in the output's memory first.
  Index place;
  Expr value;
  Expr condition = {}; ///< If there is one, nothing is stored where it is false.
  /// It changes what earlier loops have stored, and may read that.
  bool is_update = false;
  /// Variables that run in order within each point of the others. Only an update has any.
  Point sequence = {};

  std::vector<Expr> roots() const { return {place, value, condition}; }
  std::vector<Expr> loads() const { return subexpressions(roots(), Term::Kind::Load); }
  std::vector<Expr> reductions() const { return subexpressions(roots(), Term::Kind::Reduce); }
  std::int64_t points() const { return points_of(variables); }

  /// Whether it alone defines each of `count` elements.
  bool covers(std::int64_t count) const;
  /// What a loop that covers its output stores at a place.
  Expr value_at(const Index &at) const { return Rewriter(solve(place, at))(value); }

  Loop rewritten(Rewriter rewriter) const;
  /// With each load from `storage` replaced by what `element` gives for its place.
  Loop with_loads_of(const StoragePtr &storage,
                     const std::function<Expr(const Index &)> &element) const;
  /// The same work with variables split where that removes a division, and merged where every
  /// index walks two as one.
  Loop simplified() const;
};

/// Stores `value` at each point of `variables`, with no gaps.
Loop dense_loop(const Point &variables, const Expr &value);
/// Copies `count` elements to the same places.
Loop copy_loop(const StoragePtr &from);

} // namespace kernelbind::onnx
