// Makes and rewrites expressions of a tensor's elements.
#pragma once

#include "onnx/loops/functions.hpp"
#include "onnx/loops/index.hpp"

#include <functional>

namespace kernelbind::onnx {

inline Element computed_type(Element type) { return type == Element::F16 ? Element::F32 : type; }

/// `value` in that type.
Expr literal(Element type, double value);
/// None unless it is a literal.
std::optional<double> literal_value(const Expr &expr);

/// An index that may lie outside the storage is clamped, so no load can touch other memory.
Expr load(const StoragePtr &storage, const Index &place);
/// A real is cut towards zero, and an integer wraps. To F16, it rounds and gives a float.
Expr cast(Element type, const Expr &value);
/// Refuses operands that differ in type, or whose type the function does not take.
Expr call(std::string_view name, const std::vector<Expr> &operands);
bool is_call(const Expr &expr, std::string_view function);

/// Joins `body` at all values of `variables`, of which the last is best for vectors. The function
/// is Add, Mul, Max, Min or larger.
Expr reduce(std::string_view function, const Point &variables, const Expr &body);
/// What a reduction starts from.
Expr identity_of(std::string_view function, Element type);
Point reduced_variables(const Expr &reduction);
/// The number of values that it joins.
std::int64_t length_of(const Expr &reduction);

Expr where(const Expr &condition, const Expr &yes, const Expr &no);
Expr both(const Expr &a, const Expr &b);
/// Whether an integer is from 0 to below `extent`.
Expr within(const Expr &integer, std::int64_t extent);

/// A number beside an expression takes its type.
struct Operand {
  Operand(Expr given) : expr(std::move(given)) {}
  Operand(double given) : number(given) {}

  Expr expr;
  double number = 0;
};
Expr operator+(const Operand &a, const Operand &b);
Expr operator-(const Operand &a, const Operand &b);
Expr operator*(const Operand &a, const Operand &b);
Expr operator/(const Operand &a, const Operand &b);

/// Rewrites expressions from the leaves up, and simplifies them again. `change` gets each
/// subexpression with its new operands. A null expression stays null.
class Rewriter {
public:
  explicit Rewriter(std::function<Expr(const Expr &)> change) : change_(std::move(change)) {}
  explicit Rewriter(const Substitution &values);

  Expr operator()(const Expr &expr);

private:
  std::function<Expr(const Expr &)> change_;
  std::map<Expr, Expr> done_;
};

} // namespace kernelbind::onnx
