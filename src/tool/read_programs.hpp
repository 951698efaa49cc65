#pragma once

#include "frontend/parse.hpp"
#include "tool/options.hpp"

#include <optional>
#include <vector>

namespace kernelbind::tool {

/// Parses each file under each variant, in parallel, and prints the messages in the order of the
/// files. The programs come file by file. Returns nothing after an error.
std::optional<std::vector<ir::Program>>
read_programs(const Options &options, frontend::Caller caller = frontend::Caller::Kernelbind);

} // namespace kernelbind::tool
