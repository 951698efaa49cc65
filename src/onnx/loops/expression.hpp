// The expressions that generated kernels compute. They never change, and equal ones are one object,
// so a comparison is of pointers and a common subexpression is computed once. index.hpp and
// formula.hpp make them.
#pragma once

#include "onnx/loops/storage.hpp"

#include <map>

namespace kernelbind::onnx {

struct Function;
struct Term;

class Expr {
public:
  Expr() = default;
  explicit Expr(std::shared_ptr<const Term> term) : term_(std::move(term)) {}

  const Term *operator->() const { return term_.get(); }
  const Term &operator*() const { return *term_; }
  explicit operator bool() const { return term_ != nullptr; }
  bool operator==(const Expr &) const = default;
  /// By age, so that generated text does not depend on addresses.
  bool operator<(const Expr &other) const;

private:
  std::shared_ptr<const Term> term_;
};

/// The extents of variables, by their serial numbers.
using Variables = std::map<std::uint64_t, std::int64_t>;

struct Term {
  /// The kinds up to Clamp are indices: each is an `int` from `low` to `high`.
  enum class Kind {
    Variable,  ///< From 0 to below numbers[0].
    Sum,       ///< Of operands[i] * numbers[i], and the last number.
    Quotient,  ///< Of operands[0], which is not negative, and numbers[0].
    Remainder, ///< Likewise.
    Clamp,     ///< Any integer operands[0], limited to between 0 and numbers[0].
    Literal,   ///< numbers[0], which for a real type is the bits of a double.
    Load,      ///< From storage, at operands[0].
    Cast,
    Apply,
    Reduce ///< operands[0] by a function, over the variables that are the other operands.
  };

  Kind kind;
  Element type = Element::I32; ///< Never F16: halves are computed as floats.
  std::vector<Expr> operands = {};
  Shape numbers = {};
  const Function *function = nullptr;
  StoragePtr storage = {};
  std::int64_t low = 0, high = 0;

  // Set by make_term().
  std::uint64_t serial = 0;
  Variables variables = {}; ///< Those that it depends on.

  bool is_index() const { return kind <= Kind::Clamp; }
};

/// The one expression that equals `term`. A variable equals no other.
Expr make_term(Term term);

inline bool depends_on(const Expr &expr, const Expr &variable) {
  return expr->variables.contains(variable->serial);
}

/// The product of the extents. It saturates.
std::int64_t points_of(const Variables &variables);

/// Each distinct subexpression, after its operands. A null root has none.
std::vector<Expr> subexpressions(const std::vector<Expr> &roots);
std::vector<Expr> subexpressions(const std::vector<Expr> &roots, Term::Kind kind);

} // namespace kernelbind::onnx
