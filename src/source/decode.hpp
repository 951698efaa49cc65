// From a file as an editor saved it to the text that a compiler should see.
#pragma once

#include <string>
#include <string_view>

namespace kernelbind::source {

/// Returns UTF-8 without a byte-order mark, in which every line ends in '\n'. Lines keep their
/// numbers. Throws Refusal if the bytes are not text.
std::string decode(std::string_view bytes);

/// If `text` is C++ raw strings and nothing else but comments and one variable that they
/// initialise, returns what they hold, on the same lines. Returns any other text as it is.
std::string unwrap_raw_strings(std::string text);

} // namespace kernelbind::source
