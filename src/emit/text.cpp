#include "emit/text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace kernelbind::emit {
namespace {

constexpr std::size_t longest_piece = 4000;

bool is_control(llvm::UTF32 code) {
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders;
}

} // namespace

std::string string_literal(std::string_view text) {
  std::string out = "\"";
  char previous = 0;
  for (const char c : text) {
    if (c == '\n')
      out += "\\n";
    else if (c == '\t')
      out += "\\t";
    else if (c == '"' || c == '\\' || (c == '?' && previous == '?'))
      out += {'\\', c};
    else if (llvm::isPrint(c))
      out += c;
    else // Octal, because a hexadecimal escape would swallow the digits after it.
      out += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
    previous = c;
  }
  return out + '"';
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
    out += string_literal(line);
    piece_size += line.size();
  }
  return out.empty() ? out : out + ",\n";
}

std::string printable(std::string_view text) {
  std::string out;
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
  std::string out;
  for (const char c : printable(text)) {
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
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text), '\n')) {
    const std::string safe = comment_text(line);
    out += out.empty() ? "/**" : "\n *";
    if (!safe.empty())
      out += (out.size() == 3 ? " " : "  ") + safe;
  }
  return out + " */\n";
}

} // namespace kernelbind::emit
