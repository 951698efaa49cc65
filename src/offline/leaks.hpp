// A compiler may keep the source in its binary, as aoc does for its reports.
#pragma once

#include "ir/module.hpp"

#include <string_view>

namespace kernelbind::offline {

/// Throws if `payload` holds the program's code as plain text. `subject` names the binary.
void refuse_source_within(const ir::Program &program, std::string_view payload,
                          std::string_view subject);

} // namespace kernelbind::offline
