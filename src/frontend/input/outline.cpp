#include "frontend/input/outline.hpp"

#include "frontend/input/lexer.hpp"
#include "support/limits.hpp"

#include <algorithm>
#include <cstring>

namespace kernelbind::frontend {
namespace {

Directive::Kind kind_of(const Directive &directive) {
  if (directive.keyword == "pragma" && directive.macro() == "once")
    return Directive::PragmaOnce;
  static constexpr std::pair<std::string_view, Directive::Kind> kinds[] = {
      {"if", Directive::If},           {"ifdef", Directive::If},
      {"ifndef", Directive::If},       {"elif", Directive::Elif},
      {"elifdef", Directive::Elif},    {"elifndef", Directive::Elif},
      {"else", Directive::Else},       {"endif", Directive::Endif},
      {"include", Directive::Include}, {"include_next", Directive::Include},
      {"import", Directive::Include},  {"define", Directive::Define},
      {"undef", Directive::Undef},     {"line", Directive::Line}};
  for (const auto &[keyword, kind] : kinds)
    if (directive.keyword == keyword)
      return kind;
  return Directive::Other;
}

/// Reads from after the `#` to the end of the line.
Directive read_directive(Lexer &lexer, Span rest, bool &is_balanced) {
  Directive directive;
  directive.span = rest;
  std::size_t previous_end = 0;
  bool expects_header = false;
  while (const auto token = lexer.next(expects_header)) {
    if (token->kind == Token::LineEnd) {
      directive.span.end = token->end();
      break;
    }
    is_balanced &= token->kind != Token::OpenComment;
    if (!token->is_code())
      continue;
    expects_header = false;
    if (directive.keyword.empty() && token->kind != Token::Number) {
      directive.keyword = token->spelling();
      expects_header = kind_of(directive) == Directive::Include;
    } else {
      if (directive.keyword.empty()) // The short form, `# 12 "file"`.
        directive.keyword = "line";
      if (!directive.operand.empty() && token->begin != previous_end)
        directive.operand += ' ';
      directive.operand += token->spelling();
    }
    previous_end = token->end();
  }
  directive.kind = kind_of(directive);
  return directive;
}

/// X, for `#ifndef X` and `#if !defined(X)`.
std::string macro_tested_absent(const Directive &directive) {
  if (directive.keyword == "ifndef")
    return std::string(directive.macro());
  std::vector<std::string_view> tokens;
  Lexer lexer(directive.operand);
  while (const auto token = lexer.next_code())
    if (token->text != "(" && token->text != ")")
      tokens.push_back(token->text);
  const bool matches =
      directive.keyword == "if" && tokens.size() == 3 && tokens[0] == "!" && tokens[1] == "defined";
  return matches ? std::string(tokens[2]) : std::string();
}

/// The macro of the include guard, if any. `code` spans the text outside directives and comments.
std::string find_guard(const std::vector<Directive> &directives, Span code) {
  std::size_t first = 0;
  while (first < directives.size() && directives[first].kind == Directive::PragmaOnce)
    ++first;
  if (first == directives.size() || code.begin < directives[first].span.begin ||
      code.end > directives.back().span.end)
    return {};
  const std::string guard = macro_tested_absent(directives[first]);
  bool is_defined = false;
  int depth = 1;
  for (std::size_t i = first + 1; i < directives.size(); ++i) {
    const Directive &directive = directives[i];
    const bool branches = directive.kind == Directive::Elif || directive.kind == Directive::Else;
    if (depth == 0 || (depth == 1 && branches))
      return {};
    depth += (directive.kind == Directive::If) - (directive.kind == Directive::Endif);
    is_defined |= depth == 1 && directive.kind == Directive::Define && directive.macro() == guard;
  }
  return is_defined ? guard : std::string();
}

bool conditionals_match(const std::vector<Directive> &directives) {
  std::vector<bool> had_else;
  for (const Directive &directive : directives) {
    if (directive.kind == Directive::If) {
      had_else.push_back(false);
    } else if (directive.kind == Directive::Elif || directive.kind == Directive::Else) {
      if (had_else.empty() || had_else.back())
        return false;
      had_else.back() = directive.kind == Directive::Else;
    } else if (directive.kind == Directive::Endif) {
      if (had_else.empty())
        return false;
      had_else.pop_back();
    }
  }
  return had_else.empty();
}

/// Goes to the line's end, unless a comment, a literal or a continued line may begin before it.
void skip_plain_line(Lexer &lexer, const std::string &text) {
  const std::size_t end = lexer.offset() + std::strcspn(&text[lexer.offset()], "\n\r/\"'\\?");
  if (text[end] == '\n')
    lexer.seek(end);
}

} // namespace

std::string_view Directive::macro() const {
  const auto token = Lexer(operand).next();
  return token && token->kind == Token::Identifier ? token->text : std::string_view();
}

std::optional<HeaderName> Directive::header() const {
  return kind == Include ? header_name(operand) : std::nullopt;
}

const Directive *Outline::directive_at(std::size_t offset) const {
  const auto next = std::ranges::partition_point(
      directives, [&](const Directive &directive) { return directive.span.end <= offset; });
  return next != directives.end() && next->span.begin <= offset ? &*next : nullptr;
}

std::optional<Outline> outline(const std::string &text) {
  Outline result;
  Span code{text.size(), 0};
  std::size_t line_begin = 0;
  bool line_has_code = false;
  Lexer lexer(text);
  while (const auto token = lexer.next()) {
    if (token->kind == Token::LineEnd) {
      line_begin = token->end();
      line_has_code = false;
    } else if (!token->is_code()) {
      result.is_balanced &= token->kind != Token::OpenComment;
      if (!line_has_code)
        result.comments.push_back({token->begin, token->end()});
    } else if (!line_has_code && token->kind == Token::Symbol && token->spelling() == "#") {
      if (result.directives.size() == limits::directives)
        return std::nullopt;
      const Directive &directive = result.directives.emplace_back(
          read_directive(lexer, {line_begin, text.size()}, result.is_balanced));
      result.has_pragma_once |= directive.kind == Directive::PragmaOnce;
      line_begin = directive.span.end;
    } else {
      code = {std::min(code.begin, token->begin), token->end()};
      if (!std::exchange(line_has_code, true))
        skip_plain_line(lexer, text);
    }
  }
  result.is_balanced &= conditionals_match(result.directives);
  if (result.is_balanced)
    result.guard = find_guard(result.directives, code);
  return result;
}

std::optional<HeaderName> header_name(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<'))
    return std::nullopt;
  const bool is_angled = text.front() == '<';
  const std::size_t close = text.find(is_angled ? '>' : '"', 1);
  if (close == std::string_view::npos)
    return std::nullopt;
  return HeaderName{std::string(text.substr(1, close - 1)), is_angled};
}

} // namespace kernelbind::frontend
