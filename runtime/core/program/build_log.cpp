#include "core/program/build_log.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace kernelbind {
namespace {

struct SourcePlace {
  std::string_view file;
  unsigned line = 0;
};

/// The place of each line of `source` that follows a #line.
std::map<unsigned, SourcePlace> places_in(std::string_view source) {
  constexpr std::string_view directive = "#line ";
  std::map<unsigned, SourcePlace> places;
  SourcePlace place;
  for (unsigned number = 1; !source.empty(); ++number) {
    std::string_view line = take_until(source, '\n');
    if (!line.starts_with(directive))
      continue;
    line.remove_prefix(directive.size());
    if (!take_number(line, place.line))
      continue;
    if (const size_t open = line.find('"'), close = line.rfind('"'); open < close)
      place.file = line.substr(open + 1, close - open - 1);
    if (!place.file.empty())
      places.emplace(number + 1, place);
  }
  return places;
}

} // namespace

bool take_number(std::string_view &text, unsigned &number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc();
}

std::string with_original_places(std::string_view log, std::string_view source,
                                 std::string_view name) {
  const std::string prefix = concat(name, ':');
  const std::map<unsigned, SourcePlace> places = places_in(source);
  std::string mapped;
  while (!log.empty()) {
    const std::string_view line = take_until(log, '\n');
    std::string_view rest = line.starts_with(prefix) ? line.substr(prefix.size()) : "";
    unsigned number = 0;
    auto above = take_number(rest, number) ? places.upper_bound(number) : places.begin();
    if (above == places.begin()) {
      mapped += concat(line, '\n');
    } else {
      const auto &[first, place] = *--above;
      mapped += concat(place.file, ':', place.line + (number - first), rest, '\n');
    }
  }
  return mapped;
}

} // namespace kernelbind
