#include "source/hidden_kernels.hpp"

#include "source/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace kernelbind::source {
namespace {

std::string_view slice(const File &file, Span span) {
  return std::string_view(file.text).substr(span.begin, span.end - span.begin);
}

/// Calls `take` with each word of `span` that is not part of a directive or comment.
template <class Take>
void each_word(const File &file, Span span, Take take) {
  Lexer lexer(std::string_view(file.text).substr(0, span.end));
  lexer.seek(span.begin);
  while (const auto word = lexer.next_code()) {
    const Directive *directive = word->kind == Word::Symbol && spelling(*word) == "#"
                                     ? file.outline.directive_at(word->begin)
                                     : nullptr;
    if (directive)
      lexer.seek(std::min(directive->span.end, span.end));
    else
      take(*word);
  }
}

auto directives_in(const File &file, Span span) {
  const auto &all = file.outline.directives;
  const auto first =
      std::ranges::partition_point(all, [&](auto &line) { return line.span.end <= span.begin; });
  const auto last =
      std::ranges::partition_point(all, [&](auto &line) { return line.span.begin < span.end; });
  return std::ranges::subrange(first, std::max(first, last));
}

/// No option turns it on: `#if 0` without an #elif, or a guard that is met again.
bool is_dead(const File &file, Span span) {
  const auto lines = directives_in(file, span);
  if (lines.empty())
    return false;
  const Directive &first = lines.front();
  if (!file.outline.guard.empty() && &lines.back() == &file.outline.directives.back())
    return true;
  int depth = 0;
  for (const Directive &line : lines) {
    depth += (line.kind == Directive::If) - (line.kind == Directive::Endif);
    if (depth == 1 && line.kind == Directive::Elif)
      return false;
  }
  return first.keyword == "if" && first.operand == "0";
}

Names names_in_parentheses(Lexer &lexer, std::size_t &end) {
  Names names;
  Lexer ahead = lexer;
  auto word = ahead.next_code();
  if (!word || word->text != "(")
    return names;
  for (int depth = 1; depth > 0 && (word = ahead.next_code());) {
    depth += (word->text == "(") - (word->text == ")");
    end = word->end();
    if (word->kind == Word::Name)
      names.insert(word->text);
  }
  lexer = ahead;
  return names;
}

struct Branch {
  const File *file;
  Span span;
  int depth; ///< Of the braces around it.
};

std::vector<Branch> off_branches(const Trace &trace, const std::vector<const File *> &files) {
  std::vector<Branch> branches;
  std::set<const File *> visited;
  std::set<std::tuple<const File *, std::size_t, std::size_t>> listed;
  for (const Visit &visit : trace.visits) {
    const File &file = *visit.file;
    visited.insert(&file);
    int depth = 0;
    std::size_t done = 0;
    for (const Span span : visit.skipped) {
      each_word(file, {std::exchange(done, span.end), span.begin},
                [&](const Word &word) { depth += (word.text == "{") - (word.text == "}"); });
      if (!is_dead(file, span) && listed.emplace(&file, span.begin, span.end).second)
        branches.push_back({&file, span, depth});
    }
  }
  for (const File *file : files)
    if (!visited.contains(file))
      branches.push_back({file, {0, file->text.size()}, 0});
  return branches;
}

/// `#ifdef X`, or `#else` of `#ifdef X`.
std::string describe_condition(const File &file, std::size_t offset) {
  std::string branch;
  int depth = 0;
  const auto lines = directives_in(file, {0, offset});
  for (auto line = lines.end(); line != lines.begin();) {
    --line;
    const std::string text =
        '#' + line->keyword + (line->operand.empty() ? "" : " ") + line->operand;
    if (depth == 0 && (line->kind == Directive::If || line->kind == Directive::Elif))
      return branch + text;
    if (depth == 0 && line->kind == Directive::Else)
      branch = "#else' of '";
    depth += (line->kind == Directive::Endif) - (line->kind == Directive::If);
  }
  return {};
}

Names with_macros_that_use(Names names, const std::vector<const File *> &files) {
  std::map<std::string_view, std::vector<std::string_view>> users;
  for (const File *file : files)
    for (const Directive &directive : file->outline.directives)
      if (directive.kind == Directive::Define) {
        const std::string_view macro = directive.macro();
        for (Lexer lexer(directive.operand); const auto word = lexer.next();)
          if (word->kind == Word::Name)
            users[word->text].push_back(macro);
      }
  std::vector pending(names.begin(), names.end());
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    for (const std::string_view user : users[name])
      if (names.insert(user).second)
        pending.push_back(user);
  }
  return names;
}

void add_kernels(const Branch &branch, const Names &kernel_words,
                 std::vector<HiddenKernel> &kernels) {
  const File &file = *branch.file;
  int depth = branch.depth;
  bool is_in_kernel_head = false;
  std::string_view previous;
  std::size_t arguments_end = 0;
  each_word(file, branch.span, [&](const Word &word) {
    depth += (word.text == "{") - (word.text == "}");
    is_in_kernel_head &= word.text != ";" && word.text != "{";
    const bool follows_void = std::exchange(previous, word.text) == "void";
    if (depth > 0 || word.kind != Word::Name)
      return;
    if (is_in_kernel_head && follows_void && !word.text.starts_with("__attribute")) {
      kernels.push_back({word.text, {&file, word.begin}, std::nullopt});
      is_in_kernel_head = false;
    } else if (kernel_words.contains(word.text) && word.begin >= arguments_end) {
      Lexer ahead(slice(file, {0, branch.span.end}));
      ahead.seek(word.end());
      Names arguments = names_in_parentheses(ahead, arguments_end);
      is_in_kernel_head = arguments_end < word.end();
      if (!is_in_kernel_head)
        kernels.push_back({word.text, {&file, word.begin}, std::move(arguments)});
    }
  });
}

} // namespace

std::string HiddenKernel::warning() const {
  const std::string condition = describe_condition(*place.file, place.offset);
  return fmt::format(
      fmt::runtime(macro_arguments
                       ? "the kernels of macro '{}' get no wrappers: they are hidden behind {}; {}"
                       : "kernel '{}' gets no wrapper: it is hidden behind {}; {}"),
      name, condition.empty() ? "the #if around this file's #include" : '\'' + condition + '\'',
      "pass the -D or -U that turns that branch on");
}

std::vector<HiddenKernel> find_hidden_kernels(const Trace &trace, const Flattened &flattened) {
  std::vector<const File *> files;
  for (const auto &[file, name] : flattened.names)
    files.push_back(file);
  std::ranges::sort(files, {}, &File::id);
  const std::vector<Branch> branches = off_branches(trace, files);
  if (branches.empty())
    return {};
  const Names kernel_words = with_macros_that_use({"kernel", "__kernel"}, files);
  std::vector<HiddenKernel> kernels;
  for (const Branch &branch : branches)
    add_kernels(branch, kernel_words, kernels);
  return kernels;
}

} // namespace kernelbind::source
