#include "source/branches.hpp"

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

/// Adds the typedefs and macros that may stand for a pointer type.
void find_pointer_types(const File &file, Names &names) {
  for (const Directive &directive : file.outline.directives)
    if (directive.kind == Directive::Define && directive.operand.ends_with('*'))
      names.insert(directive.macro());
  bool is_typedef = false;
  bool is_pointer = false;
  for (Lexer lexer(file.text); const auto word = lexer.next_code();) {
    if (is_pointer && word->kind == Word::Name)
      names.insert(word->text);
    is_typedef = (is_typedef || word->text == "typedef") && word->text != ";";
    is_pointer = is_typedef && (is_pointer || word->text == "*" || names.contains(word->text));
  }
}

/// Whether the text is a piece of an expression, such as `+=` or `++`, that can write to what
/// stands beside it without naming it.
bool acts_on_neighbour(std::string_view text) {
  bool has_operand = false;
  char last = ';';
  for (Lexer lexer(text); const auto word = lexer.next_code();) {
    last = word->kind == Word::Symbol ? word->text.back() : ';';
    has_operand |= word->kind != Word::Symbol;
    if (last == '=' && !has_operand)
      return true;
  }
  return std::string_view("=+-&").find(last) != std::string_view::npos;
}

bool branch_acts_on_neighbour(const File &file, Span span) {
  std::size_t begin = span.begin;
  for (const Directive &directive : directives_in(file, span)) {
    if (begin < directive.span.begin &&
        acts_on_neighbour(slice(file, {begin, directive.span.begin})))
      return true;
    begin = directive.span.end;
  }
  return false;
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

} // namespace

std::string HiddenKernel::warning() const {
  const std::string condition = describe_condition(*place.file, place.offset);
  return fmt::format(
      fmt::runtime(macro_arguments
                       ? "the kernels of macro '{}' get no wrappers: they are hidden behind {}; {}"
                       : "kernel '{}' gets no wrapper: it is hidden behind {}; {}"),
      name, condition.empty() ? "the #if around this file's #include" : '\'' + condition + '\'',
      "pass the -D that turns that branch on");
}

OffBranches::OffBranches(const Trace &trace, const Flattened &flattened) {
  for (const auto &[file, name] : flattened.names)
    files_.push_back(file);
  std::ranges::sort(files_, {}, &File::id);
  const std::vector<Branch> branches = off_branches(trace, files_);
  any_off_ = !branches.empty();
  if (!any_off_)
    return;

  for (const File *file : files_)
    for (const Directive &directive : file->outline.directives)
      if (directive.kind == Directive::Define)
        macros_[directive.macro()].push_back(
            std::string_view(directive.operand).substr(directive.macro().size()));
  const Names kernel_words = with_macros_that_use({"kernel", "__kernel"});
  for (const Branch &branch : branches)
    read_branch(*branch.file, branch.span, branch.depth, kernel_words);
  unsettled_macros_ = with_macros_that_use(std::move(unsettled_macros_));
}

void OffBranches::read_branch(const File &file, Span span, int depth, const Names &kernel_words) {
  for (const Directive &directive : directives_in(file, span))
    if (directive.kind == Directive::Define || directive.kind == Directive::Undef)
      unsettled_macros_.insert(directive.macro());

  bool is_in_kernel_head = false;
  std::string_view previous;
  std::size_t arguments_end = 0;
  each_word(file, span, [&](const Word &word) {
    depth += (word.text == "{") - (word.text == "}");
    is_in_kernel_head &= word.text != ";" && word.text != "{";
    const bool follows_void = std::exchange(previous, word.text) == "void";
    if (depth > 0 || word.kind != Word::Name)
      return;
    add_words(file_scope_, word.text);
    if (is_in_kernel_head && follows_void && !word.text.starts_with("__attribute")) {
      kernels_.push_back({word.text, {&file, word.begin}, std::nullopt});
      is_in_kernel_head = false;
    } else if (kernel_words.contains(word.text) && word.begin >= arguments_end) {
      Lexer ahead(slice(file, {0, span.end}));
      ahead.seek(word.end());
      Names arguments = names_in_parentheses(ahead, arguments_end);
      is_in_kernel_head = arguments_end < word.end();
      if (!is_in_kernel_head)
        kernels_.push_back({word.text, {&file, word.begin}, std::move(arguments)});
    }
  });
}

Names OffBranches::with_macros_that_use(Names names) const {
  std::map<std::string_view, std::vector<std::string_view>> users;
  for (const auto &[macro, definitions] : macros_)
    for (const std::string_view definition : definitions)
      for (Lexer lexer(definition); const auto word = lexer.next();)
        if (word->kind == Word::Name)
          users[word->text].push_back(macro);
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

/// Looks for a cast to a pointer to what is not const, and for such a pointer being initialised.
bool OffBranches::may_drop_const(std::string_view text) const {
  if (text.find_first_of(")=") == text.npos)
    return false;
  if (!pointer_types_) {
    pointer_types_.emplace();
    for (const File *file : files_)
      find_pointer_types(*file, *pointer_types_);
  }
  static const Names harmless{"const",   "constant", "__constant", "local",
                              "__local", "else",     "return"};
  bool is_harmless = false;
  bool follows_type = false;
  enum { Elsewhere, AfterPointer, AfterName } position = Elsewhere;
  for (Lexer lexer(text); const auto word = lexer.next_code();) {
    const std::string_view part = word->text;
    if ((position == AfterPointer && part == ")") || (position == AfterName && part == "="))
      return true;
    if (!is_harmless && ((part == "*" && follows_type) || pointer_types_->contains(part)))
      position = AfterPointer;
    else if (word->kind != Word::Name)
      position = Elsewhere;
    else if (position == AfterPointer && part != "const" && part.find("restrict") == part.npos)
      position = AfterName;
    is_harmless = word->kind == Word::Name && (is_harmless || harmless.contains(part));
    follows_type = word->kind == Word::Name || part == "*";
  }
  return false;
}

/// Adds the names in `text`, and in the macros that they may stand for.
void OffBranches::add_words(Doubt &doubt, std::string_view text) const {
  for (std::vector pending{text}; !pending.empty();) {
    Lexer lexer(pending.back());
    doubt.drops_const = doubt.drops_const || may_drop_const(pending.back());
    doubt.covers_all = doubt.covers_all || acts_on_neighbour(pending.back());
    pending.pop_back();
    std::string_view previous;
    while (const auto word = lexer.next_code()) {
      doubt.covers_all |= std::exchange(previous, word->text) == "#" && word->text == "include";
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
    if (!is_dead(file, *off)) {
      add_words(doubt, slice(file, *off));
      doubt.covers_all = doubt.covers_all || branch_acts_on_neighbour(file, *off);
    }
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
    names_in_parentheses(lexer, end);
    add_words(doubt, slice(file, {span.begin + word->begin, span.begin + end}));
  }
  return doubt;
}

Doubt OffBranches::doubt_unparsed() const {
  if (!program_drops_const_)
    program_drops_const_ =
        std::ranges::any_of(files_, [&](const File *file) { return may_drop_const(file->text); });
  return {{}, true, *program_drops_const_};
}

} // namespace kernelbind::source
