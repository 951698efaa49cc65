// A lexer for text that Clang does not parse: it finds comments, literals and line ends exactly as
// a C preprocessor does, with trigraphs and continued lines, and never fails.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kernelbind::source {

struct Word {
  enum Kind {
    Name,
    Number,
    Literal, ///< A string or a character. One that is not closed ends with its line.
    Symbol,  ///< One character of punctuation.
    Comment,
    OpenComment, ///< A block comment that is never closed.
    LineEnd
  };
  Kind kind = Symbol;
  std::size_t begin = 0;
  std::string_view text; ///< As written, so it may hold trigraphs and continued lines.

  std::size_t end() const { return begin + text.size(); }
  bool is_code() const { return kind < Comment; }
};

class Lexer {
public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::optional<Word> next();
  /// Passes over comments and line ends.
  std::optional<Word> next_code();
  /// Reads `<name>` as one literal, if that comes next.
  std::optional<Word> header_name();
  void seek(std::size_t offset) { at_ = offset; }

private:
  struct Character {
    char value; ///< Zero at the end of the text.
    std::size_t next;
  };
  Character peek() const;
  Character peek_slowly() const;
  bool take(char expected);
  Word::Kind finish_block_comment();
  void finish_literal(char quote);
  void skip_blanks();

  friend std::string spelling(const Word &word);

  std::string_view text_;
  std::size_t at_ = 0;
};

/// The word with trigraphs replaced and continued lines joined.
std::string spelling(const Word &word);

/// Whether a backslash cancels the line feed at `text[line_feed]`.
bool is_continued(std::string_view text, std::size_t line_feed);

} // namespace kernelbind::source
