#include "source/decode.hpp"

#include "source/refusal.hpp"
#include "source/words.hpp"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace kernelbind::source {
namespace {

using namespace std::string_view_literals;
void append_utf8(std::string &text, char32_t code) {
  char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
  char *end = bytes;
  if (!llvm::ConvertCodePointToUTF8(code, end))
    throw Refusal("it is neither text nor valid UTF-16 or UTF-32");
  text.append(bytes, end);
}

struct WideEncoding {
  std::size_t width;
  bool big_endian;
};

std::optional<WideEncoding> wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv))
    return {{4, false}};
  if (bytes.starts_with("\0\0\xfe\xff"sv))
    return {{4, true}};
  if (bytes.starts_with("\xff\xfe"))
    return {{2, false}};
  if (bytes.starts_with("\xfe\xff"))
    return {{2, true}};
  // Source code starts with ASCII, which shows UTF-16 that has no mark.
  if (bytes.size() >= 4 && bytes.size() % 2 == 0) {
    if (bytes[0] && !bytes[1] && bytes[2] && !bytes[3])
      return {{2, false}};
    if (!bytes[0] && bytes[1] && !bytes[2] && bytes[3])
      return {{2, true}};
  }
  return std::nullopt;
}

std::string narrow(std::string_view bytes, WideEncoding encoding) {
  if (bytes.size() % encoding.width != 0)
    throw Refusal(
        fmt::format("it starts as UTF-{} but ends within a character", encoding.width * 8));
  std::size_t at = 0;
  const auto next_unit = [&] {
    char32_t unit = 0;
    for (std::size_t i = 0; i < encoding.width; ++i)
      unit |= char32_t{static_cast<unsigned char>(bytes[at++])}
              << 8 * (encoding.big_endian ? encoding.width - 1 - i : i);
    return unit;
  };
  std::string text;
  while (at < bytes.size()) {
    char32_t code = next_unit();
    if (encoding.width == 2 && code >> 10 == 0xd800 >> 10 && at < bytes.size())
      if (const char32_t low = next_unit(); low >> 10 == 0xdc00 >> 10)
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    append_utf8(text, code);
  }
  return text;
}

void use_line_feeds(std::string &text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string_view::npos)
    return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r')
      text[kept++] = text[at];
    else if (text[at + 1] != '\n')
      text[kept++] = '\n';
  }
  text.resize(kept);
}

/// The length of the longest start of `text` that is UTF-8.
std::size_t valid_length(std::string_view text) {
  const auto *begin = reinterpret_cast<const llvm::UTF8 *>(text.data());
  const auto *end = begin + text.size();
  const auto *at = std::find_if(begin, end, [](llvm::UTF8 byte) { return byte >= 0x80; });
  llvm::isLegalUTF8String(&at, end);
  return static_cast<std::size_t>(at - begin);
}

/// Bytes that are not UTF-8 are taken as Windows-1252, the superset of Latin-1. In a literal their
/// value matters, so there they become escapes.
void append_repaired(std::string &out, std::string_view text, bool is_literal) {
  static constexpr std::u16string_view from_0x80 = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd"
                                                   u"\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  for (std::size_t valid; (valid = valid_length(text)) < text.size();) {
    out += text.substr(0, valid);
    const auto byte = static_cast<unsigned char>(text[valid]);
    if (is_literal)
      out += fmt::format("\\{:o}", byte);
    else
      append_utf8(out, byte < 0xa0 ? from_0x80[byte - 0x80] : byte);
    text.remove_prefix(valid + 1);
  }
  out += text;
}

std::string repair_utf8(std::string_view text) {
  std::string out;
  std::size_t done = 0;
  bool names_file = false;
  Lexer lexer(text);
  while (const auto word = lexer.next()) {
    if (word->kind == Word::Literal && !names_file) {
      append_repaired(out, text.substr(done, word->begin - done), false);
      append_repaired(out, word->text, true);
      done = word->end();
    }
    names_file = word->text == "include";
  }
  append_repaired(out, text.substr(done), false);
  return out;
}

/// Ends the last line, also where a backslash would join it to whatever is embedded next.
void end_last_line(std::string &text) {
  if (!text.empty() && text.back() != '\n')
    text += '\n';
  if (!text.empty() && is_continued(text, text.size() - 1))
    text += '\n';
}

bool opens_raw_string(std::string_view text, const Word &word) {
  return (word.text == "R" || word.text == "u8R") && text.substr(word.end()).starts_with('"');
}

/// Passes over `const char *name =`, if that is how the text starts.
std::optional<Word> first_initialiser_word(std::string_view text, Lexer &lexer) {
  auto word = lexer.next_code();
  if (!word || opens_raw_string(text, *word))
    return word;
  while (word && (word->kind == Word::Name || "*:[]"sv.find(word->text) != std::string_view::npos))
    word = lexer.next_code();
  return word && word->text == "=" ? lexer.next_code() : std::nullopt;
}

} // namespace

std::string unwrap_raw_strings(std::string text) {
  std::string out;
  std::size_t done = 0;
  std::size_t owed_lines = 0;
  Lexer lexer(text);
  auto word = first_initialiser_word(text, lexer);
  for (; word && opens_raw_string(text, *word); word = lexer.next_code()) {
    constexpr std::size_t longest_delimiter = 16;
    const std::size_t quote = word->end();
    const std::size_t open = text.find('(', quote);
    if (open == std::string_view::npos || open - quote - 1 > longest_delimiter)
      return text;
    const std::string closer = ')' + text.substr(quote + 1, open - quote - 1) + '"';
    const std::size_t close = text.find(closer, open);
    if (close == std::string_view::npos)
      throw Refusal(fmt::format("its raw string is never closed with {}", closer));

    // Strings may be split within a token, so the lines between two are made up for later.
    owed_lines += static_cast<std::size_t>(std::count(&text[done], &text[open], '\n'));
    if (done == 0)
      out.append(std::exchange(owed_lines, 0), '\n');
    for (std::size_t at = open + 1; at < close; ++at) {
      out += text[at];
      if (owed_lines && text[at] == '\n' && !is_continued(out, out.size() - 1))
        out.append(std::exchange(owed_lines, 0), '\n');
    }
    done = close + closer.size();
    lexer.seek(done);
  }
  if (word && (word->text == ";" || word->text == ","))
    word = lexer.next_code();
  return done == 0 || word ? text : out;
}

std::string decode(std::string_view bytes) {
  const auto encoding = wide_encoding(bytes);
  std::string text = encoding ? narrow(bytes, *encoding) : std::string(bytes);
  std::size_t start = 0;
  while (text.compare(start, 3, "\xef\xbb\xbf") == 0)
    start += 3;
  text.erase(0, start);
  // A C string's terminator, or the end-of-file mark of DOS.
  if (text.size() > 1 && (text.back() == '\0' || text.back() == '\x1a'))
    text.pop_back();
  if (text.find('\0') != std::string_view::npos)
    throw Refusal("it is a binary file, not OpenCL C source");

  use_line_feeds(text);
  text = unwrap_raw_strings(std::move(text));
  if (valid_length(text) < text.size())
    text = repair_utf8(text);
  end_last_line(text);
  return text;
}

} // namespace kernelbind::source
