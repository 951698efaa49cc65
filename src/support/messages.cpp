#include "support/messages.hpp"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <array>

namespace kernelbind::support {
namespace {

constexpr std::size_t longest_excerpt = 200;
constexpr std::size_t longest_text = 1000;

/// Valid UTF-8 without the control characters that would drive the user's terminal.
std::string for_terminal(std::string_view text) {
  std::string out = llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
  std::ranges::replace_if(out, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');
  return out;
}

} // namespace

std::string_view Position::line() const {
  const std::size_t begin = text.substr(0, offset).rfind('\n') + 1;
  return text.substr(begin, text.find('\n', begin) - begin);
}

void Messages::add(Severity severity, Position position, std::string_view text) {
  errors_ += severity == Severity::Error;
  std::string where = for_terminal(position.path.empty() ? input_path_ : position.path);
  std::string_view excerpt;
  std::size_t column = 0;
  if (!position.text.empty()) {
    position.offset = std::min(position.offset, position.text.size() - 1);
    excerpt = position.line();
    const llvm::StringRef before = position.text.substr(0, position.offset);
    column = before.end() - excerpt.data();
    where += fmt::format(":{}:{}", before.count('\n') + 1, column + 1);
  }

  llvm::raw_string_ostream out(text_);
  out.enable_colors(colour_);
  const auto label = std::array{"note: ", "warning: ", "error: "}.at(static_cast<int>(severity));
  const auto colour =
      std::array{llvm::raw_ostream::CYAN, llvm::raw_ostream::MAGENTA, llvm::raw_ostream::RED}.at(
          static_cast<int>(severity));
  out.changeColor(llvm::raw_ostream::SAVEDCOLOR, true) << where << ": ";
  out.changeColor(colour, true) << label;
  out.resetColor() << for_terminal(text.substr(0, longest_text)) << '\n';
  if (position.text.empty() || excerpt.size() > longest_excerpt)
    return;
  out << for_terminal(excerpt) << '\n';
  for (const char c : for_terminal(excerpt.substr(0, column)))
    if ((c & 0xc0) != 0x80) // One column for each character of UTF-8.
      out << (c == '\t' ? '\t' : ' ');
  out.changeColor(llvm::raw_ostream::GREEN, true) << '^';
  out.resetColor() << '\n';
}

} // namespace kernelbind::support
