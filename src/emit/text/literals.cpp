#include "emit/text/literals.hpp"

#include "support/printable.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::emit {
namespace {

constexpr std::size_t longest_piece = 4000;

/// The number of bytes at the start that can be copied as they are.
template <class IsSpecial>
std::size_t plain_run(std::string_view text, IsSpecial is_special) {
  return std::ranges::find_if(text, [&](char c) { return !llvm::isPrint(c) || is_special(c); }) -
         text.begin();
}

void append_literal(std::string &out, std::string_view text) {
  out += '"';
  while (true) {
    const std::size_t run =
        plain_run(text, [](char c) { return c == '"' || c == '\\' || c == '?'; });
    out += text.substr(0, run);
    if (run == text.size())
      break;
    const char c = text[run];
    text.remove_prefix(run + 1);
    if (c == '\n')
      out += "\\n";
    else if (c == '\t')
      out += "\\t";
    else if (c == '"' || c == '\\' || (c == '?' && out.ends_with('?')))
      out += {'\\', c};
    else if (llvm::isPrint(c))
      out += c;
    else // Octal, because a hexadecimal escape would swallow the digits after it.
      out += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  out += '"';
}

} // namespace

std::string string_literal(std::string_view text) {
  std::string out;
  out.reserve(text.size() + 2);
  append_literal(out, text);
  return out;
}

std::string string_pieces(std::string_view text) {
  std::string out;
  std::size_t piece_size = 0;
  while (!text.empty()) {
    const auto line = text.substr(0, std::min(text.find('\n'), longest_piece - 1) + 1);
    text.remove_prefix(line.size());
    if (piece_size + line.size() > longest_piece) {
      out += ',';
      piece_size = 0;
    }
    out += out.empty() ? "    " : "\n    ";
    append_literal(out, line);
    piece_size += line.size();
  }
  if (!out.empty())
    out += ",\n";
  return out;
}

std::string comment_text(std::string_view text) {
  std::string out(text.substr(0, plain_run(text, [](char c) { return c == '/'; })));
  for (const char c : support::printable(text.substr(out.size()))) {
    const bool delimits = (c == '/' && out.ends_with('*')) || (c == '*' && out.ends_with('/'));
    if (delimits || (c == '/' && out.ends_with("??")))
      out += ' ';
    out += c;
  }
  // A backslash at the end would join the next line to this one.
  out.erase(out.find_last_not_of(" \\") + 1);
  return out;
}

std::string doc_comment(std::string_view text) {
  std::string out;
  out.reserve(2 * text.size());
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text), '\n')) {
    const std::string safe = comment_text(line);
    out += out.empty() ? "/**" : "\n *";
    if (!safe.empty())
      out.append(out.size() == 3 ? " " : "  ").append(safe);
  }
  out += " */\n";
  return out;
}

std::string comma_list(const std::vector<std::string> &items, std::string_view indent) {
  constexpr std::size_t longest_single_line = 72;
  std::size_t length = 0;
  for (const std::string &item : items)
    length += item.size() + (length == 0 ? 0 : 2);
  if (length <= longest_single_line)
    return llvm::join(items, ", ");
  return concat("\n", indent, llvm::join(items, concat(",\n", indent)));
}

} // namespace kernelbind::emit
