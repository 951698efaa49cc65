#include "core/program/literals.hpp"

#include "support/strings.hpp"

#include <charconv>
#include <cmath>

namespace kernelbind {
namespace {

/// `cast` turns a float into the value's type.
std::string real_literal(auto value, const char *suffix, const char *cast) {
  const bool is_negative = std::signbit(value);
  if (!std::isfinite(value))
    return concat('(', is_negative ? "-" : "", cast, std::isnan(value) ? "NAN" : "INFINITY", ')');
  // The fewest digits that give the value back.
  char buffer[32];
  const std::string_view digits(buffer, std::to_chars(buffer, std::end(buffer), value).ptr);
  const std::string text =
      concat(digits, digits.find_first_of(".e") == digits.npos ? ".0" : "", suffix);
  return is_negative ? concat('(', text, ')') : text;
}

} // namespace

std::string literal_of(int64_t value) {
  // The magnitude of a type's least value is not of that type.
  if (value == INT32_MIN || value == INT64_MIN)
    return concat('(', value + 1, "-1)");
  return value < 0 ? concat('(', value, ')') : concat(value);
}

std::string literal_of(uint64_t value) { return concat(value, value > INT64_MAX ? "UL" : ""); }

std::string literal_of(float value) { return real_literal(value, "f", ""); }

std::string literal_of(double value) { return real_literal(value, "", "(double)"); }

} // namespace kernelbind
