#include "emit/columns.hpp"

#include "emit/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace kernelbind::emit {

std::string render_columns(const std::vector<Row> &rows, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const Row &row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const Row &row : rows) {
    std::string line(indent);
    for (std::size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:{}}", printable(row[column]), widths[column] + 2);
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

} // namespace kernelbind::emit
