// The expressions of a registry's directives, which docs/registry.md describes.
#pragma once

#include "formats/registry/directives.hpp"

#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <variant>

namespace kernelbind::format {

using Value = std::variant<std::int64_t, double, std::string>;

/// Each throws Error if the value is of another kind. An integer also counts as a real.
std::int64_t as_integer(const Value &value);
double as_real(const Value &value);
bool is_true(const Value &value);

/// For messages and for macro definitions. A string gets no quotes.
std::string to_text(const Value &value);

struct Scope {
  /// `length(A)` and `type(A)` are names like any other.
  std::map<std::string, Value, std::less<>> names;
  /// For random(), uniform() and pick(). Null except while a sample is evaluated.
  std::mt19937_64 *random = nullptr;
};

struct Expression {
  enum class Kind { constant, name, call };
  Kind kind = Kind::constant;
  Value constant;
  std::string name; ///< Of a variable, a function or an operator.
  std::vector<Expression> operands;

  Value evaluate(const Scope &scope) const;
  void collect_names(std::set<std::string> &names) const;
};

/// Whether `name` is a function that takes so many operands.
bool is_function(std::string_view name, size_t operands);

/// Reads the value of a directive, a token at a time.
class Reader {
public:
  explicit Reader(std::string_view text);

  Expression expression();
  /// `(A, B, ...)`
  std::vector<Expression> operands();
  std::string name();
  std::string string();

  /// Consumes the next token if it is `token`.
  bool accept(std::string_view token);
  void expect(std::string_view token);
  bool at_end() const { return token_.empty(); }
  [[noreturn]] void refuse(std::string_view expected) const;

private:
  void advance();
  Expression binary(int least_precedence);
  Expression unary();

  std::string_view token_;
  std::string_view rest_;
  size_t count_ = 0;
};

} // namespace kernelbind::format
