#include "formats/registry/directives.hpp"

#include "support/strings.hpp"

#include <charconv>

namespace kernelbind::format {

std::vector<Directive> read_directives(std::string_view text) {
  std::vector<Directive> directives;
  std::string_view file;
  bool may_continue = false;
  for (unsigned number = 1; !text.empty(); ++number) {
    std::string_view line = trimmed(take_until(text, '\n'));
    if (line.starts_with("#line ") && line.ends_with('"')) {
      std::from_chars(line.data() + 6, line.data() + line.size(), number);
      --number;
      take_until(line, '"');
      file = take_until(line, '"');
    }
    if (!line.starts_with("//@")) {
      may_continue = false;
      continue;
    }
    line.remove_prefix(3);
    if (may_continue && (line.starts_with("  ") || line.starts_with('\t'))) {
      std::string &value = directives.back().value;
      value.append(value.empty() ? "" : " ").append(trimmed(line));
      continue;
    }
    std::string place = std::string(file) + ':' + std::to_string(number);
    if (line.find(':') == line.npos)
      throw Error(place + ": a directive has the form '//@ key: value'");
    const std::string_view key = trimmed(take_until(line, ':'));
    directives.push_back({std::move(place), std::string(key), std::string(trimmed(line))});
    may_continue = true;
  }
  return directives;
}

std::string write_directives(const std::vector<Directive> &directives) {
  std::string text;
  for (const Directive &directive : directives) {
    const size_t colon = directive.place.rfind(':');
    text +=
        concat("#line ", directive.place.substr(colon + 1), " \"", directive.place.substr(0, colon),
               "\"\n//@ ", directive.key, ": ", directive.value, '\n');
  }
  return text;
}

} // namespace kernelbind::format
