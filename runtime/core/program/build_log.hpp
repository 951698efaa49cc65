// Reading what a driver's compiler said.
#pragma once

#include <string>
#include <string_view>

namespace kernelbind {

/// For a compiler that pays no heed to #line, and calls all of `source` by `name`: the log with
/// each "name:LINE" changed to the file and line that the directives give.
std::string with_original_places(std::string_view log, std::string_view source,
                                 std::string_view name);

/// Takes a decimal number off `text`, if it starts with one.
bool take_number(std::string_view &text, unsigned &number);

} // namespace kernelbind
