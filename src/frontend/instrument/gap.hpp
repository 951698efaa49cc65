// Something that --checked does not check, or not fully.
#pragma once

#include <string>

namespace kernelbind::frontend {

struct Gap {
  std::string place; ///< "k.cl:4"
  std::string text;
};

} // namespace kernelbind::frontend
