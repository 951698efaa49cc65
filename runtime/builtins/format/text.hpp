// Small tools for text, and the error of a registry's files.
#pragma once

#include <fnmatch.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace kernelbind::format {

/// A fault in a registry's file, or in an expression's value.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Joins strings, characters and integers.
std::string words(const auto &...parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part &part) {
    if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

std::string joined(const auto &items, std::string_view separator = ", ") {
  std::string text;
  for (std::string_view before; const auto &item : items) {
    text += words(before, item);
    before = separator;
  }
  return text;
}

inline std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

/// Takes what is ahead of the next `separator` off `text`, and the separator too.
inline std::string_view take_until(std::string_view &text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

/// The parts that are not empty, trimmed.
inline std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty())
    if (const std::string_view part = trimmed(take_until(text, separator)); !part.empty())
      parts.emplace_back(part);
  return parts;
}

inline bool is_glob(std::string_view text) { return text.find_first_of("*?[") != text.npos; }

inline bool matches(const std::string &text, const std::string &glob) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

} // namespace kernelbind::format
