#include "emit/text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace kernelbind::emit {
namespace {

constexpr std::size_t longest_piece = 4000;

bool is_control(llvm::UTF32 code) {
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders;
}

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

std::string concatenate(std::span<const std::string_view> pieces) {
  std::size_t size = 0;
  for (const std::string_view piece : pieces)
    size += piece.size();
  std::string out(size, '\0');
  char *next = out.data();
  for (const std::string_view piece : pieces)
    next += piece.copy(next, piece.size());
  return out;
}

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

std::string printable(std::string_view text) {
  std::string out(text.substr(0, plain_run(text, [](char) { return false; })));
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

std::string comment_text(std::string_view text) {
  std::string out(text.substr(0, plain_run(text, [](char c) { return c == '/'; })));
  for (const char c : printable(text.substr(out.size()))) {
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

} // namespace kernelbind::emit
