#include "frontend/advice/hidden_kernels.hpp"

#include "frontend/input/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace kernelbind::frontend {
namespace {

/// Calls `take` with each token of `span` that is not part of a directive or comment.
template <class Take>
void each_token(const File &file, Span span, Take take) {
  Lexer lexer(file.text, span.begin);
  for (auto token = lexer.next_code(); token && token->begin < span.end;
       token = lexer.next_code()) {
    const Directive *directive = token->kind == Token::Symbol && token->spelling() == "#"
                                     ? file.outline.directive_at(token->begin)
                                     : nullptr;
    if (directive)
      lexer.seek(directive->span.end);
    else
      take(*token);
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

/// The identifiers between the parentheses that start `span`, if any do. Sets `end` past those.
Names names_in_parentheses(const File &file, Span span, std::size_t &end) {
  Names names;
  Lexer lexer(file.text, span.begin);
  auto token = lexer.next_code();
  if (!token || token->text != "(")
    return names;
  for (int depth = 1; depth > 0 && (token = lexer.next_code()) && token->begin < span.end;) {
    depth += (token->text == "(") - (token->text == ")");
    end = token->end();
    if (token->kind == Token::Identifier)
      names.insert(token->text);
  }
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
      each_token(file, {std::exchange(done, span.end), span.begin},
                 [&](const Token &token) { depth += (token.text == "{") - (token.text == "}"); });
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
        for (Lexer lexer(directive.operand); const auto token = lexer.next();)
          if (token->kind == Token::Identifier)
            users[token->text].push_back(macro);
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

void add_kernels(const Branch &branch, const Names &kernel_names,
                 std::vector<HiddenKernel> &kernels) {
  const File &file = *branch.file;
  int depth = branch.depth;
  bool is_in_kernel_head = false;
  std::string_view previous;
  std::size_t arguments_end = 0;
  each_token(file, branch.span, [&](const Token &token) {
    depth += (token.text == "{") - (token.text == "}");
    is_in_kernel_head &= token.text != ";" && token.text != "{";
    const bool follows_void = std::exchange(previous, token.text) == "void";
    if (depth > 0 || token.kind != Token::Identifier)
      return;
    if (is_in_kernel_head && follows_void && !token.text.starts_with("__attribute")) {
      kernels.push_back({token.text, {&file, token.begin}, std::nullopt});
      is_in_kernel_head = false;
    } else if (kernel_names.contains(token.text) && token.begin >= arguments_end) {
      Names arguments = names_in_parentheses(file, {token.end(), branch.span.end}, arguments_end);
      is_in_kernel_head = arguments_end < token.end();
      if (!is_in_kernel_head)
        kernels.push_back({token.text, {&file, token.begin}, std::move(arguments)});
    }
  });
}

} // namespace

std::string HiddenKernel::warning() const {
  const std::string condition = describe_condition(*place.file, place.offset);
  const bool tests_version = llvm::StringRef(condition).contains("__OPENCL_");
  return fmt::format(
      fmt::runtime(macro_arguments
                       ? "the kernels of macro '{}' get no wrappers: they are hidden behind {}; {}"
                       : "kernel '{}' gets no wrapper: it is hidden behind {}; {}"),
      name, condition.empty() ? "the #if around this file's #include" : '\'' + condition + '\'',
      tests_version ? "pass the -cl-std, -D or -U that turns that branch on"
                    : "pass the -D or -U that turns that branch on");
}

std::vector<HiddenKernel> find_hidden_kernels(const Trace &trace, const Flattened &flattened) {
  std::vector<const File *> files;
  for (const auto &[file, name] : flattened.names)
    files.push_back(file);
  const std::vector<Branch> branches = off_branches(trace, files);
  if (branches.empty())
    return {};
  const Names kernel_names = with_macros_that_use({"kernel", "__kernel"}, files);
  std::vector<HiddenKernel> kernels;
  for (const Branch &branch : branches)
    add_kernels(branch, kernel_names, kernels);
  return kernels;
}

std::string advise_on_hidden_macro(std::string_view name, const Trace &trace,
                                   const AdviceContext &context) {
  for (const Visit &visit : trace.visits)
    for (const Span span : visit.skipped) {
      const auto lines = directives_in(*visit.file, span);
      const auto definition = std::ranges::find_if(lines, [&](const Directive &line) {
        return line.kind == Directive::Define && line.macro() == name;
      });
      if (definition == lines.end() || is_dead(*visit.file, span))
        continue;
      return fmt::format("{} defines '{}' under '{}', in a branch that is off{}",
                         file_name(visit.file->path), name,
                         describe_condition(*visit.file, definition->span.begin),
                         context.takes_flags ? "; pass the -D or -U that turns it on" : "");
    }
  return {};
}

} // namespace kernelbind::frontend
