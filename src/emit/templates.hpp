// The files of templates/ and reserved/, which are embedded at build time.
#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace kernelbind::emit {

std::string_view embedded_file(std::string_view name);

struct Blank {
  std::string_view name;
  std::string_view text;
};

/// Replaces each `{name}`, `{{` and `}}` as fmt::format does. That takes four times as long, and
/// copies a module's megabytes of text several times.
std::string fill_blanks(std::string_view name, std::initializer_list<Blank> blanks);

template <class T>
auto blank_text(const T &value) {
  if constexpr (std::is_convertible_v<const T &, std::string_view>)
    return std::string_view(value);
  else
    return fmt::to_string(value);
}

/// Fills a template from fmt::arg values.
template <class... Arguments>
std::string fill(std::string_view name, const Arguments &...values) {
  return fill_blanks(name, {Blank{values.name, blank_text(values.value)}...});
}

} // namespace kernelbind::emit
