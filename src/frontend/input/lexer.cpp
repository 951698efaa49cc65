#include "frontend/input/lexer.hpp"

#include "frontend/compat/clang_versions.hpp"
#include "support/significant_text.hpp"

namespace kernelbind::frontend {

std::string Token::spelling() const {
  const bool is_plain = llvm::none_of(text, [](char c) { return c == '\\' || c == '?'; });
  const std::string joined = is_plain ? std::string(text) : support::join_lines(text);
  return kind == Symbol && joined == "%:" ? "#" : joined;
}

void Lexer::seek(std::size_t offset) {
  static const clang::LangOptions language = [] {
    clang::LangOptions options;
    options.C99 = options.LineComment = options.Trigraphs = options.Digraphs = true;
    disable_raw_strings(options);
    return options;
  }();
  offset_ = offset;
  lexer_.emplace(clang::SourceLocation(), language, text_.data(), text_.data() + offset,
                 text_.data() + text_.size());
  lexer_->SetCommentRetentionState(true);
}

std::optional<Token> Lexer::next(bool expects_header) {
  namespace tok = clang::tok;
  lexer_->setParsingPreprocessorDirective(true); // Only then is a line's end a token.
  clang::Token token;
  if (expects_header)
    lexer_->LexIncludeFilename(token);
  else
    lexer_->LexFromRawLexer(token);
  const std::size_t start = std::exchange(offset_, lexer_->getBufferLocation() - text_.data());
  const std::string_view read(text_.data() + start, offset_ - start);
  if (token.getLength() == 0) { // At the end. Clang passes over an unclosed comment in silence.
    if (read.find('*') == read.npos)
      return std::nullopt;
    return Token{Token::OpenComment, start, read};
  }
  const std::string_view text = read.substr(read.size() - token.getLength());
  const bool is_unclosed = token.is(tok::unknown) && text.find_first_of("\"'") != text.npos;
  const Token::Kind kind = token.is(tok::raw_identifier)      ? Token::Identifier
                           : token.is(tok::eod)               ? Token::LineEnd
                           : token.is(tok::comment)           ? Token::Comment
                           : token.is(tok::numeric_constant)  ? Token::Number
                           : token.isLiteral() || is_unclosed ? Token::Literal
                                                              : Token::Symbol;
  return Token{kind, offset_ - text.size(), text};
}

std::optional<Token> Lexer::next_code() {
  auto token = next();
  while (token && !token->is_code())
    token = next();
  return token;
}

} // namespace kernelbind::frontend
