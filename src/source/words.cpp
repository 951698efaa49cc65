#include "source/words.hpp"

namespace kernelbind::source {
namespace {

constexpr std::string_view blanks = " \t\f\v";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_name_part(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
         static_cast<unsigned char>(c) >= 0x80;
}

} // namespace

inline Lexer::Character Lexer::peek() const {
  if (at_ < text_.size() && text_[at_] != '\\' && text_[at_] != '?')
    return {text_[at_], at_ + 1};
  return peek_slowly();
}

Lexer::Character Lexer::peek_slowly() const {
  for (std::size_t at = at_; at < text_.size();) {
    Character c{text_[at], at + 1};
    if (c.value == '?' && at + 2 < text_.size() && text_[at + 1] == '?')
      if (const auto index = std::string_view("=/'()!<>-").find(text_[at + 2]);
          index != std::string_view::npos)
        c = {"#\\^[]|{}~"[index], at + 3};
    if (c.value != '\\')
      return c;
    const std::size_t after = text_.find_first_not_of(blanks, c.next);
    if (after == std::string_view::npos || text_[after] != '\n')
      return c;
    at = after + 1;
  }
  return {'\0', text_.size()};
}

bool Lexer::take(char expected) {
  const Character c = peek();
  if (c.value == expected)
    at_ = c.next;
  return c.value == expected;
}

void Lexer::skip_blanks() {
  for (Character c = peek();
       c.value == ' ' || c.value == '\t' || c.value == '\f' || c.value == '\v'; c = peek())
    at_ = c.next;
}

Word::Kind Lexer::finish_block_comment() {
  for (std::size_t star; (star = text_.find('*', at_)) != std::string_view::npos;) {
    at_ = star + 1;
    if (take('/'))
      return Word::Comment;
  }
  at_ = text_.size();
  return Word::OpenComment;
}

void Lexer::finish_literal(char quote) {
  bool escaped = false;
  for (Character c = peek(); c.value && c.value != '\n'; c = peek()) {
    at_ = c.next;
    if (c.value == quote && !escaped)
      return;
    escaped = !escaped && c.value == '\\';
  }
}

std::optional<Word> Lexer::next() {
  skip_blanks();
  const std::size_t begin = at_;
  const Character first = peek();
  if (!first.value)
    return std::nullopt;
  at_ = first.next;

  Word::Kind kind = Word::Symbol;
  if (is_name_part(first.value)) {
    kind = is_digit(first.value) ? Word::Number : Word::Name;
    for (Character c = peek(); is_name_part(c.value) || (kind == Word::Number && c.value == '.');
         c = peek())
      at_ = c.next;
  } else if (first.value == '\n') {
    kind = Word::LineEnd;
  } else if (first.value == '"' || first.value == '\'') {
    kind = Word::Literal;
    finish_literal(first.value);
  } else if (first.value == '/' && take('*')) {
    kind = finish_block_comment();
  } else if (first.value == '/' && take('/')) {
    kind = Word::Comment;
    for (Character c = peek(); c.value && c.value != '\n'; c = peek())
      at_ = c.next;
  } else if (first.value == '%') {
    take(':');
  }
  return Word{kind, begin, text_.substr(begin, at_ - begin)};
}

std::optional<Word> Lexer::next_code() {
  auto word = next();
  while (word && !word->is_code())
    word = next();
  return word;
}

std::optional<Word> Lexer::header_name() {
  skip_blanks();
  const std::size_t begin = at_;
  if (take('<'))
    for (Character c = peek(); c.value && c.value != '\n'; c = peek()) {
      at_ = c.next;
      if (c.value == '>')
        return Word{Word::Literal, begin, text_.substr(begin, at_ - begin)};
    }
  at_ = begin;
  return std::nullopt;
}

std::string spelling(const Word &word) {
  std::string text;
  Lexer lexer(word.text);
  for (auto c = lexer.peek(); c.value; c = lexer.peek()) {
    text += c.value;
    lexer.at_ = c.next;
  }
  return text == "%:" ? "#" : text;
}

bool is_continued(std::string_view text, std::size_t line_feed) {
  text = text.substr(0, line_feed);
  text = text.substr(0, text.find_last_not_of(blanks) + 1);
  return text.ends_with('\\') || text.ends_with("?\?/");
}

} // namespace kernelbind::source
