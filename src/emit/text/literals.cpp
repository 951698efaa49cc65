#include "emit/text/literals.hpp"

#include "ir/spelling.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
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

/// Printable ASCII, but for some characters.
class PlainBytes {
public:
  constexpr explicit PlainBytes(std::string_view special) {
    for (char c = ' '; c <= '~'; ++c)
      is_plain_[c] = special.find(c) == special.npos;
  }

  /// How many of them `text` starts with.
  std::size_t run(std::string_view text) const {
    return std::find_if(text.begin(), text.end(), [&](unsigned char c) { return !is_plain_[c]; }) -
           text.begin();
  }

private:
  std::array<bool, 256> is_plain_{};
};

constexpr PlainBytes plain_in_literal("\"\\?"), plain_in_comment("/");

void append_literal(std::string &out, std::string_view text) {
  out += '"';
  while (true) {
    const std::size_t run = plain_in_literal.run(text);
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

void append_comment_text(std::string &out, std::string_view text) {
  const std::size_t start = out.size(), run = plain_in_comment.run(text);
  out += text.substr(0, run);
  if (run != text.size())
    for (const char c : support::printable(text.substr(run))) {
      const std::string_view before = std::string_view(out).substr(start);
      if (c == '/' ? before.ends_with('*') || before.ends_with("??")
                   : c == '*' && before.ends_with('/'))
        out += ' ';
      out += c;
    }
  // A backslash at the end would join the next line to this one.
  while (out.size() > start && (out.back() == ' ' || out.back() == '\\'))
    out.pop_back();
}

} // namespace

std::string string_literal(std::string_view text) {
  std::string out;
  out.reserve(text.size() + 2);
  append_literal(out, text);
  return out;
}

void append_pieces(std::string &out, std::string_view text) {
  if (text.empty())
    return;
  for (std::size_t piece_size = 0; !text.empty();) {
    const auto line = text.substr(0, std::min(text.find('\n'), longest_piece - 1) + 1);
    text.remove_prefix(line.size());
    const bool is_full = piece_size + line.size() > longest_piece;
    out += is_full ? ",\n    " : piece_size == 0 ? "    " : "\n    ";
    append_literal(out, line);
    piece_size = line.size() + (is_full ? 0 : piece_size);
  }
  out += ",\n";
}

std::string number_literal(const ir::Export &number) {
  const auto *real = std::get_if<double>(&number.value);
  return real ? real_literal(*real, number.type == ir::Scalar::Float)
              : integer_literal(std::get<std::int64_t>(number.value), number.type);
}

std::string comment_text(std::string_view text) {
  std::string out;
  append_comment_text(out, text);
  return out;
}

std::string doc_comment(std::string_view text) {
  std::string out;
  out.reserve(2 * text.size());
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(text), '\n')) {
    out += out.empty() ? "/** " : "\n *  ";
    append_comment_text(out, line);
    while (out.back() == ' ') // The line is empty.
      out.pop_back();
  }
  out += " */\n";
  return out;
}

void CommaList::add(std::initializer_list<llvm::StringRef> parts) {
  const bool is_first = lines_.empty();
  lines_.append({is_first ? "\n" : ",\n", indent_});
  const std::size_t start = lines_.size();
  lines_.append(parts);
  if (fits_a_line())
    line_.append({is_first ? "" : ", ", lines_.substr(start)});
}

} // namespace kernelbind::emit
