// Clang's raw lexer, for text that is not parsed: all branches of a file, and its comments. It
// expands no macro and never fails.
#pragma once

#include <clang/Lex/Lexer.h>

#include <optional>
#include <string>
#include <string_view>

namespace kernelbind::frontend {

struct Token {
  enum Kind {
    Identifier, ///< Keywords too.
    Number,
    Literal, ///< A string, a character or a header's name. An unclosed one ends with its line.
    Symbol,
    Comment,
    OpenComment, ///< A block comment that is never closed.
    LineEnd
  };
  Kind kind = Symbol;
  std::size_t begin = 0;
  std::string_view text; ///< As written, so it may hold trigraphs and continued lines.

  std::size_t end() const { return begin + text.size(); }
  bool is_code() const { return kind < Comment; }
  /// With trigraphs replaced and continued lines joined, and `#` for `%:`.
  std::string spelling() const;
};

/// To look ahead, read from a copy.
class Lexer {
public:
  explicit Lexer(const std::string &text, std::size_t offset = 0) : text_(text) { seek(offset); }
  explicit Lexer(std::string &&, std::size_t = 0) = delete;
  Lexer(const Lexer &other) : Lexer(other.text_, other.offset_) {}

  /// With `expects_header`, `<name>` is one token.
  std::optional<Token> next(bool expects_header = false);
  /// Passes over comments and line ends.
  std::optional<Token> next_code();
  std::size_t offset() const { return offset_; }
  void seek(std::size_t offset);

private:
  const std::string &text_;
  std::size_t offset_ = 0;
  std::optional<clang::Lexer> lexer_;
};

} // namespace kernelbind::frontend
