#include "support/printable.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace kernelbind::support {
namespace {

bool is_control(llvm::UTF32 code) {
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders;
}

} // namespace

std::string printable(std::string_view text) {
  std::string out(llvm::StringRef(text).take_while(llvm::isPrint));
  text.remove_prefix(out.size());
  const auto *next = reinterpret_cast<const llvm::UTF8 *>(text.data());
  const auto *const end = next + text.size();
  while (next != end) {
    const auto *const start = next;
    llvm::UTF32 code = 0;
    if (llvm::convertUTF8Sequence(&next, end, &code, llvm::strictConversion) !=
        llvm::conversionOK) {
      out += "\uFFFD";
      next = start + 1;
    } else if (is_control(code)) {
      out += ' ';
    } else {
      out.append(start, next);
    }
  }
  return out;
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text), '\n'))
    lines.push_back(printable(line));
  return llvm::join(lines, "\n");
}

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

} // namespace kernelbind::support
