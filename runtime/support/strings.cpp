#include "support/strings.hpp"

#include "support/immortal.hpp"

#include <charconv>
#include <set>

namespace kernelbind {

void detail::append(std::string &text, std::string_view part) { text += part; }
void detail::append(std::string &text, const char *part) { text += part; }
void detail::append(std::string &text, char part) { text += part; }

void detail::append(std::string &text, double part) {
  char digits[16];
  text.append(digits,
              std::to_chars(digits, std::end(digits), part, std::chars_format::general, 6).ptr);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char &c : lower)
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
  return lower;
}

std::string_view take_until(std::string_view &text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

std::span<const char *const> strings_of(const char *const *list) {
  size_t count = 0;
  while (list && list[count])
    ++count;
  return {list, count};
}

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty())
    if (const std::string_view part = trimmed(take_until(text, separator)); !part.empty())
      parts.emplace_back(part);
  return parts;
}

const char *intern(std::string_view text) {
  struct Texts : std::set<std::string> {};
  return Locked<Texts>()->emplace(text).first->c_str();
}

} // namespace kernelbind
