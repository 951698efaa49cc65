#include "source/branches.hpp"

#include "source/words.hpp"

#include <algorithm>
#include <ranges>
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

bool casts_pointers(std::string_view text) {
  bool follows_star = false;
  for (Lexer lexer(text); const auto word = lexer.next_code();)
    if (std::exchange(follows_star, word->text == "*") && word->text == ")")
      return true;
  return false;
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

} // namespace

OffBranches::OffBranches(const Trace &trace, const Flattened &flattened) : flattened_(flattened) {
  std::set<const File *> visited;
  for (const Visit &visit : trace.visits) {
    visited.insert(visit.file);
    read_visit(visit);
  }
  std::vector<const File *> files;
  for (const auto &[file, name] : flattened.names)
    files.push_back(file);
  std::ranges::sort(files, {}, &File::id);
  for (const File *file : files)
    if (!visited.contains(file))
      read_branch(*file, {0, file->text.size()}, 0);
  if (!any_off_)
    return;
  for (const File *file : files)
    read_macros(*file);
  spread_to_macros();
  for (const std::string_view name : Names(std::exchange(file_scope_.names, {})))
    add_words(file_scope_, name);
}

void OffBranches::read_macros(const File &file) {
  for (const Directive &directive : file.outline.directives)
    if (directive.kind == Directive::Define)
      macros_[directive.macro()].push_back(
          std::string_view(directive.operand).substr(directive.macro().size()));
}

void OffBranches::read_visit(const Visit &visit) {
  const File &file = *visit.file;
  int depth = 0;
  std::size_t done = 0;
  for (const Span span : visit.skipped) {
    each_word(file, {std::exchange(done, span.end), span.begin},
              [&](const Word &word) { depth += (word.text == "{") - (word.text == "}"); });
    if (!is_dead(file, span) && read_spans_.emplace(&file, span.begin, span.end).second)
      read_branch(file, span, depth);
  }
}

void OffBranches::read_branch(const File &file, Span span, int depth) {
  any_off_ = true;
  for (const Directive &directive : directives_in(file, span))
    if (directive.kind == Directive::Define || directive.kind == Directive::Undef)
      unsettled_macros_.insert(directive.macro());

  bool is_in_kernel_head = false;
  std::string_view previous;
  each_word(file, span, [&](const Word &word) {
    depth += (word.text == "{") - (word.text == "}");
    if (depth <= 0 && word.kind == Word::Name) {
      file_scope_.names.insert(word.text);
      if (is_in_kernel_head && previous == "void" && !word.text.starts_with("__attribute")) {
        kernels_.push_back({std::string(word.text), {&file, word.begin}});
        is_in_kernel_head = false;
      }
      is_in_kernel_head |= word.text == "kernel" || word.text == "__kernel";
    }
    is_in_kernel_head &= word.text != ";" && word.text != "{";
    previous = word.text;
  });
}

std::string HiddenKernel::condition() const {
  return describe_condition(*place.file, place.offset);
}

void OffBranches::spread_to_macros() {
  std::map<std::string_view, std::vector<std::string_view>> users;
  for (const auto &[macro, definitions] : macros_)
    for (const std::string_view definition : definitions)
      for (Lexer lexer(definition); const auto word = lexer.next();)
        if (macros_.contains(word->text))
          users[word->text].push_back(macro);
  std::vector pending(unsettled_macros_.begin(), unsettled_macros_.end());
  while (!pending.empty()) {
    const std::string_view macro = pending.back();
    pending.pop_back();
    for (const std::string_view user : users[macro])
      if (unsettled_macros_.insert(user).second)
        pending.push_back(user);
  }
}

/// Adds the names in `text`, and in the macros that they may stand for.
void OffBranches::add_words(Doubt &doubt, std::string_view text) const {
  for (std::vector pending{text}; !pending.empty();) {
    Lexer lexer(pending.back());
    pending.pop_back();
    std::string_view previous;
    while (const auto word = lexer.next_code()) {
      doubt.casts_pointers |= previous == "*" && word->text == ")";
      doubt.covers_all |= previous == "#" && word->text == "include";
      previous = word->text;
      if (word->kind != Word::Name || !doubt.names.insert(word->text).second)
        continue;
      if (const auto macro = macros_.find(word->text); macro != macros_.end())
        pending.insert(pending.end(), macro->second.begin(), macro->second.end());
    }
  }
}

Doubt OffBranches::doubt(std::string_view name, const Visit &visit, Span span) const {
  Doubt doubt;
  if (!any_off_)
    return doubt;
  if (file_scope_.names.contains(name))
    return doubt_unparsed();
  const File &file = *visit.file;
  auto off = std::ranges::upper_bound(visit.skipped, span.begin, {}, &Span::end);
  for (; off != visit.skipped.end() && off->begin < span.end; ++off)
    if (!is_dead(file, *off))
      add_words(doubt, slice(file, *off));
  // A file that is included within the function has branches of its own.
  const auto include = visit.includes.lower_bound(span.begin);
  if (doubt.covers_all || (include != visit.includes.end() && include->first < span.end))
    return doubt_unparsed();

  // A macro with another definition may do anything with its arguments.
  Lexer lexer(slice(file, span));
  while (const auto word = lexer.next_code()) {
    if (!unsettled_macros_.contains(word->text))
      continue;
    std::size_t end = word->end();
    Lexer ahead = lexer;
    if (auto part = ahead.next_code(); part && part->text == "(") {
      for (int depth = 1; depth > 0 && (part = ahead.next_code()); end = part ? part->end() : end)
        depth += (part->text == "(") - (part->text == ")");
      lexer = ahead;
    }
    add_words(doubt, slice(file, {span.begin + word->begin, span.begin + end}));
  }
  return doubt;
}

Doubt OffBranches::doubt_unparsed() const {
  if (!casts_pointers_)
    casts_pointers_ = std::ranges::any_of(
        flattened_.names, [](const auto &entry) { return casts_pointers(entry.first->text); });
  return {{}, true, *casts_pointers_};
}

} // namespace kernelbind::source
