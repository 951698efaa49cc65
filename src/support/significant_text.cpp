#include "support/significant_text.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>

namespace kernelbind::support {
namespace {

using llvm::StringRef;

constexpr StringRef blanks = " \t\f\v";

bool is_name_part(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c); }
bool is_literal(StringRef token) { return token[0] == '"' || token[0] == '\''; }

/// Removes the comment, literal, name, number or other character that `text` starts with.
StringRef take_token(StringRef &text) {
  std::size_t end = text.starts_with("%:") ? 2 : 1;
  if (text.starts_with("//")) {
    end = text.find('\n');
  } else if (text.starts_with("/*")) {
    end = std::min(text.find("*/", 2), text.size()) + 2;
  } else if (is_literal(text)) { // One that is not closed ends with its line.
    while (end < text.size() && text[end] != text[0] && text[end] != '\n')
      end += text[end] == '\\' && !text.substr(end + 1).starts_with("\n") ? 2 : 1;
    end += end < text.size() && text[end] == text[0];
  } else if (is_name_part(text[0])) {
    end = text.find_if_not(
        [&](char c) { return is_name_part(c) || (c == '.' && llvm::isDigit(text[0])); });
  }
  return std::exchange(text, text.substr(end)).take_front(end);
}

/// A byte that is not UTF-8 counts as its escape in a literal, and as Windows-1252 elsewhere, since
/// stored binaries hold digests that were made so.
std::string as_utf8(StringRef code) {
  static constexpr std::u16string_view from_0x80 = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd"
                                                   u"\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  if (llvm::json::isUTF8(code))
    return code.str();
  std::string out;
  while (!code.empty()) {
    StringRef token = take_token(code);
    const bool escapes = is_literal(token);
    for (std::size_t at = 0; !llvm::json::isUTF8(token, &at); token = token.substr(at + 1)) {
      const auto byte = static_cast<unsigned char>(token[at]);
      out += token.take_front(at);
      const llvm::UTF16 character = byte < 0xa0 ? from_0x80[byte - 0x80] : byte;
      std::string encoded;
      llvm::convertUTF16ToUTF8String(llvm::ArrayRef(character), encoded);
      out += escapes ? fmt::format("\\{:o}", byte) : encoded;
    }
    out += token;
  }
  return out;
}

} // namespace

std::string join_lines(std::string_view text) {
  std::string out;
  for (StringRef code = text; !code.empty();) {
    const std::size_t trigraph = code.size() > 2 && code.starts_with("??")
                                     ? StringRef("=/'()!<>-").find(code[2])
                                     : StringRef::npos;
    const char c = trigraph == StringRef::npos ? code[0] : "#\\^[]|{}~"[trigraph];
    code = code.drop_front(trigraph == StringRef::npos ? 1 : 3);
    if (c == '\\' && code.ltrim(blanks).starts_with("\n"))
      code = code.split('\n').second;
    else
      out += c;
  }
  return out;
}

std::string significant_text(std::string_view code) {
  const std::string joined = as_utf8(join_lines(code));
  std::string text, line;
  StringRef previous; // Empty after a blank or a comment.
  for (StringRef rest = joined; !rest.empty();) {
    const StringRef token = take_token(rest);
    // R"(...)" and 1'000 may hold what looks like a comment.
    const bool is_cpp = is_literal(token) && !previous.empty() && is_name_part(previous[0]) &&
                        (previous.ends_with("R") || llvm::isDigit(previous[0]));
    if (is_cpp || token == "__LINE__" || token == "__builtin_LINE")
      return as_utf8(code);
    const bool is_gap = token == "\n" || blanks.contains(token[0]) || token.starts_with("//") ||
                        token.starts_with("/*");
    if (!is_gap)
      line.append(previous.empty() && !line.empty() ? " " : "").append(token == "%:" ? "#" : token);
    previous = is_gap ? "" : token;
    if (token == "\n" || rest.empty()) {
      if (!line.empty() && !line.starts_with("#line "))
        text += line + '\n';
      line.clear();
    }
  }
  return text;
}

} // namespace kernelbind::support
