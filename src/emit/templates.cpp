#include "emit/templates.hpp"

#include <stdexcept>
#include <utility>

namespace kernelbind::emit {

std::string_view embedded_file(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> files[] = {
#include "embedded_files.inc"
  };
  for (const auto &[file, text] : files)
    if (file == name)
      return text;
  throw std::logic_error(fmt::format("no embedded file is named '{}'", name));
}

} // namespace kernelbind::emit
