// How the generator tells the runtime of --require and --options-for.
#pragma once

#include "support/strings.hpp"

#include <set>

namespace kernelbind {

/// These start words of kb_program.options. A runtime that does not know them gives them to the
/// driver, which fails the build, so they are never silently ignored.
inline constexpr std::string_view require_prefix = "--require=";
inline constexpr std::string_view options_for_prefix = "--options-for=";

/// The text of binary::Record::selectors.
inline std::string selector_list(const std::set<std::string> &selectors) {
  std::string text;
  for (const std::string &selector : selectors)
    text += concat(text.empty() ? "'" : ", '", selector, '\'');
  return text;
}

} // namespace kernelbind
