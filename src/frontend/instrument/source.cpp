#include "frontend/instrument/source.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::frontend::instrument {
namespace {

/// A condition, in one form for `#ifndef X`, `#if !defined X` and `#if !defined(X)`.
struct Condition {
  std::string text;
  bool is_negated = false;
  std::string macro = {}; ///< If it asks only whether this one is defined.
};

Condition condition_of(const Directive &directive) {
  const auto is_defined = [](const std::string &macro, bool is_negated) {
    return Condition{"defined " + macro, is_negated, macro};
  };
  if (directive.keyword.ends_with("def"))
    return is_defined(std::string(directive.macro()), directive.keyword.ends_with("ndef"));
  std::vector<std::string> words;
  std::string all;
  for (Lexer lexer(directive.operand); const auto token = lexer.next_code();) {
    all += token->spelling() + ' ';
    if (token->text != "(" && token->text != ")")
      words.push_back(token->spelling());
  }
  const bool is_negated = !words.empty() && words.front() == "!";
  if (is_negated)
    words.erase(words.begin());
  if (words.size() == 2 && words.front() == "defined")
    return is_defined(words.back(), is_negated);
  return words.size() == 1 ? Condition{words.front(), is_negated} : Condition{all};
}

/// The -D flags that would make a condition hold, as far as it says `A == 2 && defined(B) || ...`.
/// With those, the other conditions and the code that use these macros agree with the branch.
std::vector<std::string> flags_to_satisfy(const Directive &directive) {
  std::vector<std::vector<std::string>> terms(1);
  for (Lexer lexer(directive.operand); const auto token = lexer.next_code();) {
    if (token->text == "||")
      break;
    if (token->text == "&&")
      terms.emplace_back();
    else if (token->text != "(" && token->text != ")")
      terms.back().push_back(token->spelling());
  }
  std::vector<std::string> flags;
  for (const std::vector<std::string> &words : terms) {
    unsigned number = 0;
    if (words.size() == 2 && words[0] == "defined")
      flags.push_back("-D" + words[1] + "=1");
    else if (words.size() == 3 &&
             llvm::is_contained<llvm::StringRef>({"==", ">=", ">"}, words[1]) &&
             llvm::isAlpha(words[0][0]) && !llvm::StringRef(words[2]).getAsInteger(10, number))
      flags.push_back(fmt::format("-D{}={}", words[0], number + (words[1] == ">")));
  }
  return flags;
}

bool has_condition(const Directive &directive) {
  return directive.kind == Directive::If || directive.kind == Directive::Elif;
}

} // namespace

std::string Line::text() const {
  std::string file;
  for (llvm::StringRef rest = llvm::StringRef(literal).drop_front().drop_back(); !rest.empty();) {
    unsigned byte = 0;
    const bool is_octal = rest.consume_front("\\") && !rest.take_front(3).getAsInteger(8, byte);
    file += is_octal ? static_cast<char>(byte) : rest.front();
    rest = rest.substr(is_octal ? 3 : 1);
  }
  return fmt::format("{}:{}", file, number);
}

Source::Source(const std::string &text)
    : text_(text), outline_(outline(text).value_or(Outline())), line_starts_{0},
      markers_{{0, {"\"<source>\"", 1}}} {
  for (std::size_t at = 0; (at = text.find('\n', at)) != text.npos;)
    line_starts_.push_back(++at);
  std::vector<std::size_t> open;
  for (const Directive &directive : outline_.directives) {
    Lexer lexer(directive.operand);
    if (directive.kind == Directive::Line) {
      Line line = line_at(directive.span.begin);
      const auto number = lexer.next_code();
      if (!number || llvm::StringRef(number->text).getAsInteger(10, line.number))
        continue;
      if (const auto file = lexer.next_code(); file && file->kind == Token::Literal)
        line.literal = file->text;
      markers_[llvm::lower_bound(line_starts_, directive.span.end) - line_starts_.begin()] = line;
    } else if (directive.kind == Directive::Define || directive.kind == Directive::Undef) {
      macros_[std::string(directive.macro())].push_back(&directive);
    } else if (directive.kind <= Directive::Endif) {
      while (const auto token = lexer.next_code())
        tested_names_.insert(token->spelling());
      add_branch(directive, open);
    }
  }
}

void Source::add_branch(const Directive &directive, std::vector<std::size_t> &open) {
  Branch branch{{directive.span.end, directive.span.end}, {}, {}};
  if (directive.kind != Directive::If) {
    if (open.empty())
      return;
    Branch &last = branches_[open.back()];
    last.body.end = directive.span.begin;
    branch.directives = last.directives;
    open.pop_back();
    if (!has_condition(*branch.directives.back()))
      return;
  }
  if (!open.empty())
    branch.parent = open.back();
  const auto is = [](const Directive *each, std::string_view value) {
    return llvm::StringRef(each->operand).trim() == llvm::StringRef(value);
  };
  branch.is_dead = (branch.parent && branches_[*branch.parent].is_dead) || is(&directive, "0") ||
                   llvm::any_of(branch.directives, [&](auto *each) { return is(each, "1"); });
  branch.directives.push_back(&directive);
  if (directive.kind != Directive::Endif)
    open.push_back(branches_.size());
  branches_.push_back(std::move(branch));
}

Line Source::line_at(std::size_t offset) const {
  return line(llvm::upper_bound(line_starts_, offset) - line_starts_.begin() - 1);
}

Line Source::line(std::size_t index) const {
  const auto &[first, marker] = *--markers_.upper_bound(index);
  return {marker.literal, static_cast<unsigned>(marker.number + (index - first))};
}

const Directive *Source::definition_at(std::size_t offset) const {
  const Directive *directive = outline_.directive_at(offset);
  return directive && directive->kind == Directive::Define ? directive : nullptr;
}

const std::vector<const Directive *> &Source::directives_of(std::string_view macro) const {
  static const std::vector<const Directive *> none;
  const auto found = macros_.find(macro);
  return found == macros_.end() ? none : found->second;
}

bool Source::is_replaceable(std::string_view macro) const {
  const std::vector<const Directive *> &all = directives_of(macro);
  return tested_names_.contains(macro) || llvm::any_of(all, [&](const Directive *each) {
           return branch_at(each->span.begin) != branch_at(all.front()->span.begin);
         });
}

std::optional<std::size_t> Source::branch_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(branches_, offset, {},
                                             [](const Branch &each) { return each.body.begin; });
  if (next == branches_.begin())
    return std::nullopt;
  std::optional<std::size_t> index = next - branches_.begin() - 1;
  while (index && offset >= branches_[*index].body.end)
    index = branches_[*index].parent;
  return index;
}

Configuration Source::turn_on(const std::vector<std::size_t> &wanted,
                              const std::vector<bool> &are_on) const {
  Configuration made{text_, {}};
  std::map<std::string, bool> values;
  for (const std::size_t branch : wanted)
    for (std::optional index = branch; index && !are_on[*index]; index = branches_[*index].parent)
      for (const Directive *directive : branches_[*index].directives) {
        if (!has_condition(*directive))
          continue;
        const Condition condition = condition_of(*directive);
        const bool value =
            (directive == branches_[*index].directives.back()) != condition.is_negated;
        if (!values.emplace(condition.text, value).second || !value)
          continue;
        if (condition.macro.empty())
          llvm::append_range(made.flags, flags_to_satisfy(*directive));
        else
          made.flags.push_back("-D" + condition.macro + "=1");
      }
  for (const Directive &directive : outline_.directives) {
    if (!has_condition(directive))
      continue;
    const Condition condition = condition_of(directive);
    const auto value = values.find(condition.text);
    if (value == values.end())
      continue;
    const auto first = made.text.begin() + static_cast<std::ptrdiff_t>(directive.span.begin);
    const auto last = made.text.begin() + static_cast<std::ptrdiff_t>(directive.span.end) - 1;
    const std::string forced =
        fmt::format("#{} {:d}", directive.kind == Directive::If ? "if" : "elif",
                    value->second != condition.is_negated);
    if (last - first >= std::ssize(forced))
      std::fill(std::ranges::copy(forced, first).out, last, ' ');
  }
  return made;
}

} // namespace kernelbind::frontend::instrument
