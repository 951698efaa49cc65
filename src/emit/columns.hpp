#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::emit {

using Row = std::vector<std::string>;

/// Lays rows out for a terminal, in columns that line up.
std::string render_columns(const std::vector<Row> &rows, std::string_view indent = {});

} // namespace kernelbind::emit
