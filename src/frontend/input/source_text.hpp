// From a kernel file's bytes to the text that a compiler should see.
#pragma once

#include "support/decode.hpp"

namespace kernelbind::frontend {

/// Decodes the bytes, and ends the last line. If the file is only C++ raw strings, alone or as the
/// initialiser of one variable, the text is what they hold. Lines keep their numbers.
support::Decoded source_text(std::string_view bytes);

} // namespace kernelbind::frontend
