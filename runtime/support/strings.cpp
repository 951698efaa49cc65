#include "support/strings.hpp"

#include "support/immortal.hpp"

#include <set>

namespace kernelbind {

void detail::append(std::string &text, std::string_view part) { text += part; }
void detail::append(std::string &text, const char *part) { text += part; }
void detail::append(std::string &text, char part) { text += part; }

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

const char *intern(std::string_view text) {
  struct Texts : std::set<std::string> {};
  return Locked<Texts>()->emplace(text).first->c_str();
}

} // namespace kernelbind
