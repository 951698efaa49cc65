// Windows has no fnmatch(), and its own matching knows no [...].
#include "os/file.hpp"

namespace kernelbind::os {
namespace {

/// Takes one character's worth off `pattern`, which does not start with *. Says if `c` matches it.
bool take_match(std::string_view &pattern, char c) {
  const bool is_negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const std::size_t first = is_negated ? 2 : 1;
  // A ] that comes first is one of the set.
  if (const std::size_t end = pattern.find(']', first + 1);
      pattern[0] == '[' && end != pattern.npos) {
    bool is_listed = false;
    for (std::size_t at = first; at < end; ++at) {
      const char low = pattern[at];
      if (at + 2 < end && pattern[at + 1] == '-')
        at += 2;
      is_listed |= low <= c && c <= pattern[at];
    }
    pattern.remove_prefix(end + 1);
    return is_listed != is_negated;
  }
  const std::size_t length = pattern[0] == '\\' && pattern.size() > 1 ? 2 : 1;
  const bool matches = pattern[0] == '?' || pattern[length - 1] == c;
  pattern.remove_prefix(length);
  return matches;
}

} // namespace

bool matches_glob(const std::string &text, const std::string &pattern) {
  std::string_view rest = pattern;
  std::optional<std::string_view> after_star;
  for (std::size_t at = 0, star_end = 0; at < text.size();) {
    if (rest.starts_with('*')) {
      after_star = rest = rest.substr(1);
      star_end = at;
    } else if (!rest.empty() && take_match(rest, text[at])) {
      ++at;
    } else if (after_star) { // The last * takes one more character.
      rest = *after_star;
      at = ++star_end;
    } else {
      return false;
    }
  }
  return rest.find_first_not_of('*') == rest.npos;
}

} // namespace kernelbind::os
