// Arithmetic on indices. Each result is simplified with the ranges of its variables, so that a
// chain of reshapes, transposes and slices usually ends as a plain sum.
#pragma once

#include "onnx/loops/expression.hpp"

namespace kernelbind::onnx {

struct Index : Expr {
  Index(std::int64_t constant = 0);
  /// `index` must be of one of the kinds that are indices.
  explicit Index(const Expr &index) : Expr(index) {}
};

/// An index for each axis.
using Point = std::vector<Index>;

/// A new variable, or 0 if it could have no other value.
Index variable(std::int64_t extent);
Point variables_for(const Shape &shape);
inline std::int64_t extent_of(const Expr &variable) { return variable->high + 1; }
/// Those that any of the indices depends on.
Variables variables_of(const Point &indices);
inline std::int64_t points_of(const Point &variables) { return points_of(variables_of(variables)); }

// These refuse a result that an `int` may not hold. Division rounds down.
Index operator+(const Index &a, const Index &b);
Index operator-(const Index &a, const Index &b);
Index operator*(const Index &index, std::int64_t factor);
Index operator/(const Index &index, std::int64_t divisor);
Index operator%(const Index &index, std::int64_t divisor);

/// Any integer, which may be known only at run time, moved into an axis of `extent` elements.
Index clamped(const Expr &integer, std::int64_t extent);

/// An index as a constant and multiples of parts that are not sums.
struct Linear {
  explicit Linear(const Index &index);
  Linear() = default;

  Index index() const;
  std::int64_t factor_of(const Expr &part) const;

  std::int64_t constant = 0;
  std::map<Expr, std::int64_t> factors;
};

/// How far `index` moves with each step of `variable`, unless that varies.
std::optional<std::int64_t> stride_along(const Index &index, const Expr &variable);

/// The place of a point of variables in an array of their extents, with the last the fastest.
Index flattened(const Point &variables);
/// The variables in `indices`, each index's from the slowest to the fastest.
Point variables_in(const std::vector<Expr> &indices);
/// Whether `index` takes each value from 0 to below `count` at exactly one point of its variables.
bool is_dense_index(const Index &index, std::int64_t count);

/// New values for variables.
using Substitution = std::map<Expr, Index>;

/// The values of its variables at which a dense index equals `place`.
Substitution solve(const Index &dense, const Index &place);

} // namespace kernelbind::onnx
