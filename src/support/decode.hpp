// From a file's bytes, as an editor saved them, to text.
#pragma once

#include <string>
#include <string_view>

namespace kernelbind::support {

struct Decoded {
  std::string text;
  /// Why there is no text, as in "it is a binary file". Otherwise empty.
  std::string problem = {};
};

/// A file with a byte-order mark becomes UTF-8 without one. Other bytes pass as they are, so the
/// text may not be valid UTF-8. Each line break becomes '\n'.
Decoded decode(std::string_view bytes);

} // namespace kernelbind::support
