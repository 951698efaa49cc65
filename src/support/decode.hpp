// From a file's bytes, as an editor saved them, to text.
#pragma once

#include "formats/source_text.hpp"

#include <string_view>

namespace kernelbind::support {

/// format::source_text(), after converting UTF-16 or UTF-32 that has a byte-order mark to UTF-8.
/// Other bytes pass as they are, so the text may not be valid UTF-8.
format::SourceText decode(std::string_view bytes);

} // namespace kernelbind::support
