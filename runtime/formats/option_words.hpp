// Words of options, and how the generator tells the runtime of --require and --options-for.
#pragma once

#include "support/strings.hpp"

#include <set>
#include <span>

namespace kernelbind {

/// These start words of kb_program.options. A runtime that does not know them gives them to the
/// driver, which fails the build, so they are never silently ignored.
inline constexpr std::string_view require_prefix = "--require=";
inline constexpr std::string_view options_for_prefix = "--options-for=";

/// Whether the next word may be this one's value. Drivers have flags of their own that take one.
inline bool may_take_value(std::string_view word) {
  if (word.size() < 2 || word[0] != '-')
    return false;
  if (word.size() == 2)
    return !contains("wgO", word.substr(1));
  return !contains("DUIWO", word.substr(1, 1)) && !word.starts_with("-cl-") && !contains(word, "=");
}

/// The first word that is neither a flag nor a flag's value. Empty if there is none.
inline std::string_view stray_word(std::span<const std::string> words) {
  for (std::string_view before; const std::string_view word : words) {
    if (word == "-" || (!word.empty() && !word.starts_with('-') && !may_take_value(before)))
      return word;
    before = word;
  }
  return {};
}

/// The text of binary::Record::selectors.
inline std::string selector_list(const std::set<std::string> &selectors) {
  std::string text;
  for (const std::string &selector : selectors)
    text += concat(text.empty() ? "'" : ", '", selector, '\'');
  return text;
}

} // namespace kernelbind
