#include "core/source/outline.hpp"

#include "support/strings.hpp"

#include <algorithm>

namespace kernelbind::source {
namespace {

class LineReader {
public:
  LineReader(std::string_view text, size_t offset) : text_(text), offset_(offset) {}

  size_t offset() const { return offset_; }
  bool left_comment_open() const { return left_comment_open_; }

  /// The next line as the preprocessor sees it: with continued lines joined, and a blank for each
  /// comment.
  std::string next_line() {
    std::string line;
    char quote = 0; // A literal that is not closed ends with its line.
    for (char c = take(); c != 0 && c != '\n'; c = take()) {
      if (!quote && c == '/' && (peek() == '/' || peek() == '*')) {
        skip_comment();
        line += ' ';
        continue;
      }
      line += c;
      if (quote && c == '\\' && peek() != '\n')
        line += take();
      else if (c == quote)
        quote = 0;
      else if (!quote && (c == '"' || c == '\''))
        quote = c;
    }
    return line;
  }

private:
  /// Zero at the end.
  char take() {
    while (offset_ < text_.size()) {
      char c = text_[offset_++];
      if (c == '?' && (text_.substr(offset_, 2) == "?=" || text_.substr(offset_, 2) == "?/")) {
        c = text_[offset_ + 1] == '=' ? '#' : '\\';
        offset_ += 2;
      }
      const size_t next = c == '\\' ? text_.find_first_not_of(" \t\f\v", offset_) : text_.npos;
      if (next == text_.npos || text_[next] != '\n')
        return c;
      offset_ = next + 1;
    }
    return 0;
  }

  char peek() const { return LineReader(*this).take(); }

  void skip_comment() {
    if (take() == '/') {
      while (peek() != 0 && peek() != '\n')
        take();
      return;
    }
    for (char before = 0, c = take(); c != 0; before = c, c = take())
      if (before == '*' && c == '/')
        return;
    left_comment_open_ = true;
  }

  std::string_view text_;
  size_t offset_;
  bool left_comment_open_ = false;
};

/// X, for `#ifndef X` and `#if !defined(X)`.
std::string macro_tested_absent(const Directive &directive) {
  if (directive.keyword == "ifndef")
    return std::string(directive.macro());
  std::string condition = directive.operand;
  std::ranges::replace_if(condition, [](char c) { return contains("()\t", {&c, 1}); }, ' ');
  const bool is_negated = directive.keyword == "if" && trimmed(condition).starts_with('!');
  const auto words = split(trimmed(condition).substr(is_negated ? 1 : 0), ' ');
  return is_negated && words.size() == 2 && words[0] == "defined" ? words[1] : "";
}

/// Follows a file's conditionals, to learn whether they match and whether one is around all of it.
class Nesting {
public:
  void add_code() { is_enclosed_ &= !had_else_.empty(); }

  void add(const Directive &directive) {
    if (directive.opens_conditional()) {
      if (had_else_.empty()) {
        is_enclosed_ &= tested_.empty();
        tested_ = macro_tested_absent(directive);
        is_enclosed_ &= !tested_.empty();
      }
      had_else_.push_back(false);
    } else if (directive.starts_other_branch() || directive.keyword == "endif") {
      const bool ends = directive.keyword == "endif";
      is_matched_ &= !had_else_.empty() && (ends || !had_else_.back());
      is_enclosed_ &= ends || had_else_.size() > 1;
      if (is_matched_ && ends)
        had_else_.pop_back();
      else if (is_matched_)
        had_else_.back() = directive.keyword == "else";
    } else if (directive.keyword != "line" && !directive.is_pragma_once()) {
      add_code();
      is_defined_ |= directive.keyword == "define" && directive.macro() == tested_;
    }
  }

  bool is_balanced() const { return is_matched_ && had_else_.empty(); }
  std::string guard() const { return is_enclosed_ && is_defined_ ? tested_ : ""; }

private:
  std::vector<bool> had_else_; ///< for each conditional that is open
  std::string tested_;
  bool is_matched_ = true, is_enclosed_ = true, is_defined_ = false;
};

} // namespace

std::string_view leading_name(std::string_view text) {
  const auto end = std::ranges::find_if_not(text, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || static_cast<unsigned char>(c) > 127;
  });
  return {text.begin(), end};
}

std::string_view Directive::macro() const { return leading_name(operand); }

Outline outline_of(std::string_view text, size_t begin, std::span<const Part> parts) {
  Outline outline;
  Nesting nesting;
  const auto add = [&](Directive directive) {
    nesting.add(directive);
    outline.has_pragma_once |= directive.is_pragma_once();
    outline.directives.push_back(std::move(directive));
  };
  for (auto part = parts.begin(); begin < text.size();) {
    part = std::find_if(part, parts.end(), [&](const Part &each) {
      return each.begin >= begin && each.kind != KB_SOURCE_HAS_INCLUDE &&
             each.kind != KB_SOURCE_DRIVER_INCLUDE;
    });
    if (part != parts.end() && part->begin == begin) {
      add({begin, part->end, "include", "", &*part});
      begin = (part++)->end;
      continue;
    }
    LineReader reader(text, begin);
    const std::string whole = reader.next_line();
    outline.is_balanced &= !reader.left_comment_open();
    if (std::string_view line = trimmed(whole); line.starts_with('#') || line.starts_with("%:")) {
      line = trimmed(line.substr(line[0] == '#' ? 1 : 2));
      const bool is_short_line = !line.empty() && line[0] >= '0' && line[0] <= '9'; // # 12 "file"
      const std::string_view keyword = is_short_line ? "" : leading_name(line);
      add({begin, reader.offset(), std::string(is_short_line ? "line" : keyword),
           std::string(trimmed(line.substr(keyword.size())))});
    } else if (!line.empty()) {
      nesting.add_code();
    }
    begin = reader.offset();
  }
  outline.is_balanced &= nesting.is_balanced();
  outline.guard = nesting.guard();
  return outline;
}

} // namespace kernelbind::source
