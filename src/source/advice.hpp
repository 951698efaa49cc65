// What to do about an error, for the causes that are common in real kernel files.
#pragma once

#include "source/messages.hpp"

#include <string>
#include <string_view>

namespace kernelbind::source {

/// If the error at `place` comes of text that another program must turn into OpenCL C first.
/// Otherwise empty.
std::string advise_on_text(Place place);

/// For a type or value that nothing declares.
std::string advise_on_name(std::string_view name, int language_version);

} // namespace kernelbind::source
