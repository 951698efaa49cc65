// The files of templates/ and reserved/, which are embedded at build time.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace kernelbind::emit {

std::string_view embedded_file(std::string_view name);

/// Fills a template from fmt::arg values.
template <class... Arguments>
std::string fill(std::string_view name, const Arguments &...values) {
  return fmt::vformat(embedded_file(name), fmt::make_format_args(values...));
}

} // namespace kernelbind::emit
