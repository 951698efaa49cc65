#include "emit/text/literals.hpp"

#include "ir/spelling.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <cmath>

namespace kernelbind::emit {
namespace {

std::string real_literal(double value, bool is_float) {
  const double size = std::abs(value);
  const char *suffix = is_float ? "f" : "";
  // fmt writes the fewest digits that read back as the same number.
  std::string text = is_float ? fmt::to_string(static_cast<float>(size)) : fmt::to_string(size);
  if (!std::isfinite(size))
    text = concat("((", is_float ? "float" : "double",
                  std::isnan(size) ? ")KB_NAN)" : ")KB_INFINITY)");
  else
    text += concat(text.find_first_of(".e") == text.npos ? ".0" : "", suffix);
  return std::signbit(value) ? concat("(-", text, ")") : text;
}

std::string integer_literal(std::int64_t value, ir::Scalar type) {
  using enum ir::Scalar;
  if (type == UInt || type == ULong)
    return concat(type == UInt ? "UINT32_C(" : "UINT64_C(", static_cast<std::uint64_t>(value), ")");
  if (type != Int && type != Long)
    return concat("((cl_", ir::spelling(type), ")", value, ")");
  // The lowest number has no positive counterpart to negate.
  if (value == (type == Int ? INT32_MIN : INT64_MIN))
    return type == Int ? "INT32_MIN" : "INT64_MIN";
  const std::string size =
      type == Int ? concat(std::abs(value)) : concat("INT64_C(", std::abs(value), ")");
  return value < 0 ? concat("(-", size, ")") : size;
}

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

std::string number_literal(const ir::Export &number) {
  const auto *real = std::get_if<double>(&number.value);
  return real ? real_literal(*real, number.type == ir::Scalar::Float)
              : integer_literal(std::get<std::int64_t>(number.value), number.type);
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
