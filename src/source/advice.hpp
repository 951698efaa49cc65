// What to do about an error, for the causes that are common in real kernel files.
#pragma once

#include "source/messages.hpp"

#include <string>
#include <string_view>

namespace kernelbind::source {

/// If the error at `place` comes of text that is not the OpenCL C that was expected, such as a
/// template. Otherwise empty.
std::string advise_on_text(Place place, int language_version);

/// For a type or value that nothing declares.
std::string advise_on_name(std::string_view name, int language_version);

} // namespace kernelbind::source
