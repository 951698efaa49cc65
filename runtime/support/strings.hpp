// Joining, searching and cutting strings, the same in every locale.
#pragma once

#include <concepts>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind {

namespace detail {
// Not inline, so that the many kinds of concat() compile to little.
void append(std::string &text, std::string_view part);
void append(std::string &text, const char *part);
void append(std::string &text, char part);
void append(std::string &text, double part);
[[gnu::noinline]] void append(std::string &text, std::integral auto part) {
  text += std::to_string(part);
}
} // namespace detail

/// Joins strings, characters and numbers. A real is written as by "%g".
std::string concat(const auto &...parts) {
  std::string text;
  (detail::append(text, parts), ...);
  return text;
}

/// Joins a range of them, with `separator` between.
std::string joined(const auto &items, std::string_view separator = ", ") {
  std::string text;
  for (std::string_view before; const auto &item : items) {
    text += concat(before, item);
    before = separator;
  }
  return text;
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != text.npos;
}

/// Changes only ASCII's letters.
std::string lower_case(std::string_view text);

/// Takes what is ahead of the next `separator` off `text`, and the separator too. Returns the
/// first.
std::string_view take_until(std::string_view &text, char separator);

/// A list of the generated tables, without the null that ends it. `list` may be null too.
std::span<const char *const> strings_of(const char *const *list);

/// Without white space at either end.
std::string_view trimmed(std::string_view text);

/// The parts between the separators, trimmed, but for the empty ones.
std::vector<std::string> split(std::string_view text, char separator);

/// A copy that is valid for good. Equal texts share one.
const char *intern(std::string_view text);

} // namespace kernelbind
