#include "formats/source_text.hpp"

#include <algorithm>
#include <utility>

namespace kernelbind::format {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

void use_line_feeds(std::string &text) {
  std::size_t kept = text.find('\r');
  if (kept == nowhere)
    return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r')
      text[kept++] = text[at];
    else if (text[at + 1] != '\n')
      text[kept++] = '\n';
  }
  text.resize(kept);
}

/// Whether a backslash cancels the line feed that `text` ends in.
bool ends_in_continuation(std::string_view text) {
  text.remove_suffix(1);
  text = text.substr(0, text.find_last_not_of(" \t\f\v") + 1);
  return text.ends_with("\\") || text.ends_with("?\?/");
}

/// The first offset from `at` that is in no blank or comment.
std::size_t next_code(std::string_view text, std::size_t at) {
  while ((at = text.find_first_not_of(" \t\f\v\n", at)) != nowhere) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//")) {
      do
        at = text.find('\n', at + 1);
      while (at != nowhere && ends_in_continuation(text.substr(0, at + 1)));
    } else if (const std::size_t close = rest.starts_with("/*") ? rest.find("*/", 2) : nowhere;
               close != nowhere) {
      at += close + 2;
    } else if (rest.starts_with("\\\n")) {
      ++at;
    } else {
      return at;
    }
  }
  return text.size();
}

bool opens_raw_string(std::string_view text) {
  return text.starts_with("R\"") || text.starts_with("u8R\"");
}

/// Passes over `const char *name =`, if that is how the text starts.
std::size_t first_initialiser(std::string_view text) {
  const auto may_declare = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           static_cast<unsigned char>(c) > 127 || std::string_view("_$*:[]").find(c) != nowhere;
  };
  std::size_t at = next_code(text, 0);
  if (opens_raw_string(text.substr(at)))
    return at;
  while (at < text.size() && may_declare(text[at]))
    at = next_code(text, at + 1);
  return text.substr(at).starts_with('=') ? next_code(text, at + 1) : text.size();
}

SourceText unwrap_raw_strings(std::string text) {
  std::string out;
  std::size_t done = 0;
  std::size_t pending_lines = 0;
  std::size_t next = first_initialiser(text);
  for (; opens_raw_string(std::string_view(text).substr(next)); next = next_code(text, done)) {
    constexpr std::size_t longest_delimiter = 16;
    const std::size_t quote = text.find('"', next);
    const std::size_t open = text.find('(', quote);
    if (open == nowhere || open - quote - 1 > longest_delimiter)
      return {text};
    const std::string closer = ')' + text.substr(quote + 1, open - quote - 1) + '"';
    const std::size_t close = text.find(closer, open);
    if (close == nowhere)
      return {{}, "its raw string is never closed with " + closer};

    // A token may span two strings, so the lines between them are added at the next line break.
    pending_lines += static_cast<std::size_t>(std::count(&text[done], &text[open], '\n'));
    if (done == 0)
      out.append(std::exchange(pending_lines, 0), '\n');
    for (std::size_t at = open + 1; at < close; ++at) {
      out += text[at];
      if (pending_lines && text[at] == '\n' && !ends_in_continuation(out))
        out.append(std::exchange(pending_lines, 0), '\n');
    }
    done = close + closer.size();
  }
  if (text[next] == ';' || text[next] == ',')
    next = next_code(text, next + 1);
  return {std::move(done == 0 || next < text.size() ? text : out)};
}

} // namespace

SourceText source_text(std::string bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
      bytes.starts_with("\0\0\xfe\xff"sv))
    return {{}, "it is UTF-16 or UTF-32, which only the generator converts; save it as UTF-8"};
  std::size_t start = 0;
  while (bytes.compare(start, 3, "\xef\xbb\xbf") == 0)
    start += 3;
  bytes.erase(0, start);
  // A C string's terminator, or the end-of-file mark of DOS.
  if (bytes.size() > 1 && (bytes.back() == '\0' || bytes.back() == '\x1a'))
    bytes.pop_back();
  if (bytes.find('\0') != nowhere)
    return {{}, "it is a binary file, or UTF-16 without a byte-order mark; save source as UTF-8"};
  use_line_feeds(bytes);

  SourceText result = unwrap_raw_strings(std::move(bytes));
  std::string &text = result.text;
  if (!text.empty() && text.back() != '\n')
    text += '\n';
  // Otherwise the last line would join whatever is embedded after this file.
  if (!text.empty() && ends_in_continuation(text))
    text += '\n';
  return result;
}

} // namespace kernelbind::format
