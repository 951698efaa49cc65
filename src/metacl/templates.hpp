// The files of templates/, and the runtime's headers and shim, which are embedded at build time.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace kernelbind::metacl {

std::string_view embedded_file(std::string_view name);

template <class... Arguments>
std::string fill(std::string_view name, const Arguments &...values) {
  return fmt::vformat(embedded_file(name), fmt::make_format_args(values...));
}

} // namespace kernelbind::metacl
