#include "metacl/templates.hpp"

#include <map>

namespace kernelbind::metacl {

std::string_view embedded_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files = {
#include "metacl_files.inc"
  };
  return files.at(name);
}

} // namespace kernelbind::metacl
