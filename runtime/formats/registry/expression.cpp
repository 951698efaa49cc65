#include "formats/registry/expression.hpp"

#include "os/file.hpp"
#include "support/strings.hpp"

#include <charconv>
#include <cmath>
#include <compare>

namespace kernelbind::format {
namespace {

using Integer = std::int64_t;

[[noreturn]] void overflow() { throw Error("a value does not fit in 64 bits"); }

bool are_integers(const Value &a, const Value &b) {
  return std::holds_alternative<Integer>(a) && std::holds_alternative<Integer>(b);
}

const std::string &as_string(const Value &value) {
  if (const auto *text = std::get_if<std::string>(&value))
    return *text;
  throw Error(concat(to_text(value), " is not a string"));
}

std::partial_ordering compare(const Value &a, const Value &b) {
  if (std::holds_alternative<std::string>(a))
    return as_string(a) <=> as_string(b);
  return are_integers(a, b) ? as_integer(a) <=> as_integer(b) : as_real(a) <=> as_real(b);
}

Integer integer_operation(std::string_view name, Integer a, Integer b) {
  Integer result = 0;
  if (name == "+" || name == "-" || name == "*") {
    if (name == "+"   ? __builtin_add_overflow(a, b, &result)
        : name == "-" ? __builtin_sub_overflow(a, b, &result)
                      : __builtin_mul_overflow(a, b, &result))
      overflow();
    return result;
  }
  if (name == "<<" || name == ">>") {
    if (b < 0 || b > 62)
      throw Error(concat("cannot shift by ", b));
    return name == ">>" ? a >> b : integer_operation("*", a, Integer{1} << b);
  }
  if (b == 0)
    throw Error("division by zero");
  if (b == -1 && a == INT64_MIN)
    overflow();
  if (name == "/" || name == "%")
    return name == "/" ? a / b : a % b;
  const Integer ceiling = a / b + (a % b != 0 && (a < 0) == (b < 0));
  return name == "ceil_div" ? ceiling : integer_operation("*", ceiling, b);
}

Value operation(std::string_view name, const Value &a, const Value &b) {
  if (name == "==" || name == "!=")
    return Integer{(compare(a, b) == 0) == (name == "==")};
  if (name == "<" || name == "<=")
    return Integer{name == "<" ? compare(a, b) < 0 : compare(a, b) <= 0};
  if (name == ">" || name == ">=")
    return operation(name == ">" ? "<" : "<=", b, a);
  if (name == "min" || name == "max")
    return (compare(a, b) < 0) == (name == "min") ? a : b;
  if (name == "matches")
    return Integer{os::matches_glob(as_string(a), as_string(b))};
  if (are_integers(a, b) || name.size() > 1 || name == "%")
    return integer_operation(name, as_integer(a), as_integer(b));
  const double x = as_real(a), y = as_real(b);
  return name == "+" ? x + y : name == "-" ? x - y : name == "*" ? x * y : x / y;
}

/// Avoids the standard distributions, which give different values for one seed in each library.
Value draw(const Expression &call, const Scope &scope) {
  if (!scope.random)
    throw Error(concat(call.name, "() is only for samples and their data"));
  const std::uint64_t bits = (*scope.random)();
  if (call.name == "pick")
    return call.operands[bits % call.operands.size()].evaluate(scope);
  const Value low = call.operands[0].evaluate(scope), high = call.operands[1].evaluate(scope);
  if (compare(low, high) > 0)
    throw Error(concat(call.name, "() has no value from ", to_text(low), " to ", to_text(high)));
  if (call.name == "uniform")
    return std::lerp(as_real(low), as_real(high), std::ldexp(static_cast<double>(bits >> 11), -53));
  const Integer span = integer_operation("-", as_integer(high), as_integer(low));
  return as_integer(low) + static_cast<Integer>(bits % (static_cast<std::uint64_t>(span) + 1));
}

Value evaluate_call(const Expression &call, const Scope &scope) {
  const std::string_view name = call.name;
  if (name == "random" || name == "uniform" || name == "pick")
    return draw(call, scope);
  Value result = call.operands[0].evaluate(scope);
  if (name == "?")
    return call.operands[is_true(result) ? 1 : 2].evaluate(scope);
  if (name == "&&" || name == "||")
    return Integer{
        is_true(is_true(result) == (name == "||") ? result : call.operands[1].evaluate(scope))};
  if (name == "!")
    return Integer{!is_true(result)};
  if (name == "abs")
    return operation("max", result, operation("*", Integer{-1}, result));
  if (name == "long" && !std::holds_alternative<Integer>(result)) {
    if (!(std::abs(as_real(result)) < 0x1p63))
      overflow();
    return static_cast<Integer>(as_real(result));
  }
  for (size_t index = 1; index < call.operands.size(); ++index)
    result = operation(name, result, call.operands[index].evaluate(scope));
  return result;
}

} // namespace

bool is_function(std::string_view name, size_t operands) {
  if (name == "min" || name == "max" || name == "pick")
    return operands > 0;
  if (name == "abs" || name == "long")
    return operands == 1;
  return operands == 2 && (name == "ceil_div" || name == "round_up" || name == "matches" ||
                           name == "random" || name == "uniform");
}

std::int64_t as_integer(const Value &value) {
  if (const auto *integer = std::get_if<Integer>(&value))
    return *integer;
  throw Error(concat('\'', to_text(value), "' is not an integer"));
}

double as_real(const Value &value) {
  if (std::holds_alternative<std::string>(value))
    throw Error(concat('\'', to_text(value), "' is not a number"));
  const auto *real = std::get_if<double>(&value);
  return real ? *real : static_cast<double>(as_integer(value));
}

bool is_true(const Value &value) { return as_real(value) != 0; }

std::string to_text(const Value &value) {
  if (const auto *text = std::get_if<std::string>(&value))
    return *text;
  if (const auto *integer = std::get_if<Integer>(&value))
    return std::to_string(*integer);
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), as_real(value)).ptr);
  return text.find_first_of(".en") == text.npos ? text + ".0" : text;
}

Value Expression::evaluate(const Scope &scope) const {
  if (kind == Kind::constant)
    return constant;
  if (kind == Kind::call)
    return evaluate_call(*this, scope);
  const auto found = scope.names.find(name);
  if (found == scope.names.end())
    throw Error(concat("nothing is named '", name, '\''));
  return found->second;
}

void Expression::collect_names(std::set<std::string> &names) const {
  if (kind == Kind::name)
    names.insert(name);
  for (const Expression &operand : operands)
    operand.collect_names(names);
}

} // namespace kernelbind::format
