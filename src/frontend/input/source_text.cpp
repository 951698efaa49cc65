#include "frontend/input/source_text.hpp"

#include "frontend/input/lexer.hpp"

#include <algorithm>
#include <utility>

namespace kernelbind::frontend {
namespace {

/// Whether a backslash cancels the line feed that `text` ends in.
bool ends_in_continuation(llvm::StringRef text) {
  text = text.drop_back().rtrim(" \t\f\v");
  return text.ends_with("\\") || text.ends_with("?\?/");
}

bool opens_raw_string(std::string_view text, const Token &token) {
  return (token.text == "R" || token.text == "u8R") && text.substr(token.end()).starts_with('"');
}

/// Passes over `const char *name =`, if that is how the text starts.
std::optional<Token> first_initialiser_token(std::string_view text, Lexer &lexer) {
  auto token = lexer.next_code();
  if (!token || opens_raw_string(text, *token))
    return token;
  while (token &&
         (token->kind == Token::Identifier || llvm::StringRef("**::[]").contains(token->text)))
    token = lexer.next_code();
  return token && token->text == "=" ? lexer.next_code() : std::nullopt;
}

support::Decoded unwrap_raw_strings(std::string text) {
  std::string out;
  std::size_t done = 0;
  std::size_t pending_lines = 0;
  Lexer lexer(text);
  auto token = first_initialiser_token(text, lexer);
  for (; token && opens_raw_string(text, *token); token = lexer.next_code()) {
    constexpr std::size_t longest_delimiter = 16;
    const std::size_t quote = token->end();
    const std::size_t open = text.find('(', quote);
    if (open == std::string_view::npos || open - quote - 1 > longest_delimiter)
      return {text};
    const std::string closer = ')' + text.substr(quote + 1, open - quote - 1) + '"';
    const std::size_t close = text.find(closer, open);
    if (close == std::string_view::npos)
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
    lexer.seek(done);
  }
  if (token && (token->text == ";" || token->text == ","))
    token = lexer.next_code();
  return {std::move(done == 0 || token ? text : out)};
}

} // namespace

support::Decoded source_text(std::string_view bytes) {
  support::Decoded decoded = support::decode(bytes);
  if (decoded.problem.empty())
    decoded = unwrap_raw_strings(std::move(decoded.text));
  std::string &text = decoded.text;
  if (!text.empty() && text.back() != '\n')
    text += '\n';
  // Otherwise the last line would join whatever is embedded after this file.
  if (!text.empty() && ends_in_continuation(text))
    text += '\n';
  return decoded;
}

} // namespace kernelbind::frontend
