#include "source/messages.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <array>

namespace kernelbind::source {
namespace {

constexpr std::size_t longest_excerpt = 200;
constexpr std::size_t longest_text = 1000;

/// Control characters in a file must not drive the user's terminal.
std::string printable(std::string_view text) {
  std::string out(text);
  std::ranges::replace_if(out, [](unsigned char c) { return c < ' ' && c != '\t'; }, '?');
  return out;
}

} // namespace

std::string_view line_at(Place place) {
  const std::string_view text = place.file->text;
  const std::size_t begin = text.substr(0, place.offset).rfind('\n') + 1;
  return text.substr(begin, text.find('\n', begin) - begin);
}

void Messages::add(Severity severity, Place place, std::string_view text) {
  errors_ += severity == Severity::Error;
  int line = -1;
  int column = -1;
  std::string_view excerpt;
  if (place.file && !place.file->text.empty()) {
    const llvm::StringRef whole = place.file->text;
    place.offset = std::min(place.offset, whole.size() - 1);
    excerpt = line_at(place);
    line = static_cast<int>(whole.take_front(place.offset).count('\n')) + 1;
    column = static_cast<int>(whole.data() + place.offset - excerpt.data());
  }

  const bool has_excerpt = line > 0 && excerpt.size() <= longest_excerpt;
  std::string where = printable(place.file ? place.file->path : input_path_);
  if (line > 0)
    where += ':' + std::to_string(line) + ':' + std::to_string(column + 1);

  llvm::raw_string_ostream out(text_);
  out.enable_colors(colour_);
  const auto label = std::array{"note: ", "warning: ", "error: "}.at(static_cast<int>(severity));
  const auto colour =
      std::array{llvm::raw_ostream::CYAN, llvm::raw_ostream::MAGENTA, llvm::raw_ostream::RED}.at(
          static_cast<int>(severity));
  out.changeColor(llvm::raw_ostream::SAVEDCOLOR, true) << where << ": ";
  out.changeColor(colour, true) << label;
  out.resetColor() << printable(text.substr(0, longest_text)) << '\n';
  if (!has_excerpt)
    return;
  out << printable(excerpt) << '\n';
  for (const char c : excerpt.substr(0, column))
    if ((c & 0xc0) != 0x80) // One column for each character of UTF-8.
      out << (c == '\t' ? '\t' : ' ');
  out.changeColor(llvm::raw_ostream::GREEN, true) << '^';
  out.resetColor() << '\n';
}

} // namespace kernelbind::source
