// Users' and drivers' text, made fit for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::support {

/// Valid UTF-8 that cannot control a terminal or reorder what is shown: a control character becomes
/// a space, and a byte that is not UTF-8 becomes U+FFFD.
std::string printable(std::string_view text);

/// The same, but line breaks stay.
std::string printable_lines(std::string_view text);

using Row = std::vector<std::string>;

/// Lays rows out in columns that line up. Each cell is made printable.
std::string render_columns(const std::vector<Row> &rows, std::string_view indent = {});

} // namespace kernelbind::support
