#include "frontend/instrument/instrument.hpp"

#include "frontend/input/lexer.hpp"
#include "frontend/instrument/functions.hpp"
#include "frontend/instrument/rewrite.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::frontend {
namespace instrument {
namespace {

/// Each is a parse or two of the whole text, so a large text gets fewer.
std::size_t most_configurations(const std::string &text) {
  return std::clamp<std::size_t>((std::size_t{64} << 20) / (text.size() + 1), 4, 256);
}

/// A branch's tokens, without those of the branches within it and of directives other than #define.
struct BranchCode {
  std::vector<Token> tokens;
  bool has_statements = false; ///< As opposed to macros alone.
};

class Instrumenter {
public:
  Instrumenter(const ir::Program &program, const Request &request,
               std::set<std::string> varying_helpers = {})
      : program_(program), request_(request), source_(program.source), plan_(source_),
        code_(source_.branches().size()), is_parsed_(code_.size()) {
    plan_.varying_helpers = std::move(varying_helpers);
  }

  CheckedSource run() {
    read_branches();
    if (const std::string errors = plan({program_.source, {}}); !errors.empty())
      fail(errors);
    are_on_ = is_parsed_;
    plan_other_branches();
    plan_pairs_of_branches();
    for (std::size_t branch = 0; branch < code_.size(); ++branch)
      if (needs_parse(branch))
        give_up_on(branch);
    for (const ir::LinkedSource &linked : program_.linked_sources)
      for (const std::string &name : identifiers_in(linked.source))
        if (plan_.functions.contains(name))
          plan_.exclude(name, linked.file + " may call it");

    const std::vector<Edit> edits = plan_.edits.settle();
    std::set<std::string> varying;
    for (const Edit &edit : edits)
      if (edit.kind <= Edit::Prologue && edit.placements.empty() &&
          !plan_.functions[edit.function].is_kernel)
        varying.insert(edit.function);
    if (!varying.empty() && plan_.varying_helpers.empty())
      return Instrumenter(program_, request_, std::move(varying)).run();
    for (;;)
      if (CheckedSource checked = rewrite(plan_, edits); compiles(checked.source))
        return checked;
  }

private:
  [[noreturn]] void fail(const std::string &errors) const {
    throw std::runtime_error(
        fmt::format("--checked cannot add its checks to {}:\n{}", program_.file, errors));
  }

  /// Returns the errors. Without any, `read` has been called.
  std::string parse(const Configuration &configuration,
                    llvm::function_ref<void(const ParsedFile &)> read) const {
    Flags flags = sort_flags(request_.flags, request_.samples);
    flags.preincludes.clear(); // They are in the text.
    flags.chooses_warnings = false;
    llvm::append_range(flags.for_parser, configuration.flags);
    const std::map<std::string, std::string> memory{{path_, configuration.text}};
    Messages messages(path_, false);
    os::run_limited({request_.path, "adding checks"},
                    {limits::processor_seconds, limits::process_bytes, limits::thread_stack_bytes},
                    [&](os::Worker &worker) {
                      FileSet files(memory, {});
                      if (const File *file = files.open(path_); !file->problem.empty())
                        return messages.add(Severity::Error, {}, file->problem);
                      DialectAdapter adapter(files, path_, flags, request_.dialect);
                      run_clang({path_, flags, {}}, files, adapter, messages, worker,
                                [&](const ParsedFile &parsed) {
                                  read(parsed);
                                  return std::optional(ir::Program());
                                });
                    });
    return messages.errors() > 0 ? messages.text() : "";
  }

  std::string plan(const Configuration &configuration) {
    return parse(configuration, [&](const ParsedFile &parsed) {
      plan_functions(parsed, plan_);
      const std::vector<Span> &skipped = parsed.trace.visits.front().skipped;
      for (std::size_t index = 0; const Branch &branch : source_.branches()) {
        const auto next = std::ranges::upper_bound(skipped, branch.body.begin, {}, &Span::end);
        if (branch.directives.back()->kind != Directive::Endif &&
            (next == skipped.end() || next->begin > branch.body.begin))
          is_parsed_[index] = true;
        ++index;
      }
    });
  }

  void read_branches() {
    auto directive = source_.directives().begin();
    for (Lexer lexer(program_.source); const auto token = lexer.next_code();) {
      while (directive != source_.directives().end() && directive->span.end <= token->begin)
        ++directive;
      const bool is_in_directive =
          directive != source_.directives().end() && directive->span.begin <= token->begin;
      if (is_in_directive && directive->kind != Directive::Define)
        continue;
      if (const auto branch = source_.branch_at(token->begin)) {
        code_[*branch].tokens.push_back(*token);
        code_[*branch].has_statements |= !is_in_directive;
      }
    }
  }

  /// A macro without any of these symbols is a constant, a type or a name.
  bool needs_parse(std::size_t branch) const {
    const auto may_access = [](const Token &token) {
      return llvm::is_contained<std::string_view>({"[", "*", "->", "=", ","}, token.text);
    };
    return !is_parsed_[branch] && !source_.branches()[branch].is_dead &&
           (code_[branch].has_statements || llvm::any_of(code_[branch].tokens, may_access));
  }

  /// Returns whether the text was parsed with these on.
  bool try_branches(const std::vector<std::size_t> &branches) {
    if (tried_.size() == most_configurations(program_.source))
      return false;
    const auto [entry, is_new] = tried_.emplace(source_.turn_on(branches, are_on_), false);
    if (is_new && plan(entry->first).empty()) {
      entry->second = true;
      turned_on_.push_back(branches);
    }
    return entry->second;
  }

  /// A macro that one branch defines may be used in another, with both off by themselves.
  void plan_pairs_of_branches() {
    for (std::size_t user = 0; user < code_.size(); ++user) {
      if (are_on_[user] || !is_parsed_[user])
        continue;
      std::map<std::size_t, const Token *> homes;
      for (const Token &token : code_[user].tokens)
        for (const Directive *definition : source_.directives_of(token.spelling()))
          if (const auto home = source_.branch_at(definition->span.begin);
              home && *home != user && !are_on_[*home] && is_parsed_[*home] &&
              definition->span.end <= token.begin && !source_.definition_at(token.begin) &&
              definition->operand.find_first_of("[*>=,") != std::string::npos)
            homes.emplace(*home, &token);
      for (const auto &[home, use] : homes)
        if (!try_branches({user, home}))
          plan_.note(use->begin, fmt::format("macro '{}' is not checked here under each of the "
                                             "definitions that other branches give it",
                                             use->spelling()));
    }
  }

  void plan_other_branches() {
    std::set<std::size_t> waiting;
    for (std::size_t branch = 0; branch < code_.size(); ++branch) {
      if (needs_parse(branch))
        try_branches({branch});
      if (needs_parse(branch))
        waiting.insert(branch);
    }
    // A second copy of a header is on only where the branch with the first is off.
    for (std::size_t branch = 0; branch < code_.size() && !waiting.empty(); ++branch) {
      const Branch &candidate = source_.branches()[branch];
      if (is_parsed_[branch] || candidate.is_dead || candidate.directives.size() < 2 ||
          !includes_file(*candidate.directives.front(), candidate))
        continue;
      try_branches({branch});
      std::erase_if(waiting, [&](std::size_t each) { return !needs_parse(each); });
    }
  }

  /// Whether another file starts between a conditional's first directive and one of its branches.
  bool includes_file(const Directive &first, const Branch &branch) const {
    return std::any_of(&first, branch.directives.back(), [](const Directive &each) {
      return each.kind == Directive::Line && llvm::StringRef(each.operand).trim().starts_with("1 ");
    });
  }

  /// Nothing may rely on what a branch that cannot be parsed does not do.
  void give_up_on(std::size_t branch) {
    const Span span = source_.branches()[branch].body;
    const std::vector<Token> &tokens = code_[branch].tokens;
    plan_.note(tokens.front().begin, "the code of this branch is not checked: it is off, and could "
                                     "not be compiled with the branch turned on");
    const auto holds = [&](Span outer) {
      return outer.begin < span.begin && span.begin < outer.end;
    };
    std::set<std::string> pointers, called;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const std::string_view next = index + 1 < tokens.size() ? tokens[index + 1].text : "";
      if (next != "[" && next != "->")
        (next == "(" ? called : pointers).insert(tokens[index].spelling());
    }
    const bool is_in_body =
        llvm::any_of(plan_.bodies, [&](auto &b) { return holds(b.second.span); });
    for (const auto &[key, body] : plan_.bodies)
      for (const auto &[bounds, pointer] : body.variables)
        if (holds(body.span) && pointers.contains(pointer))
          plan_.lost.insert(bounds);
    for (const auto &[name, function] : plan_.functions)
      if (llvm::any_of(function.heads, holds) ||
          (called.contains(name) &&
           (function.macros.empty() || (!is_in_body && declares(tokens, name)))))
        plan_.exclude(name, "a branch that could not be compiled declares or calls it");
  }

  /// Whether the name stands outside of all braces and macros.
  bool declares(const std::vector<Token> &tokens, std::string_view name) const {
    int depth = 0;
    return llvm::any_of(tokens, [&](const Token &token) {
      depth += (token.text == "{") - (token.text == "}");
      return depth <= 0 && token.text == name && !source_.definition_at(token.begin);
    });
  }

  /// If the text does not, this gives up the checks of the lines that are to blame, and where that
  /// has not helped, those of their functions.
  bool compiles(const std::string &text) {
    const Source checked(text);
    // The checks' own branches come first.
    std::vector<bool> are_on(checked.branches().size() - are_on_.size(), true);
    const std::size_t shift = are_on.size();
    llvm::append_range(are_on, are_on_);
    std::string errors = parse({text, {}}, [](const ParsedFile &) {});
    for (std::vector<std::size_t> branches : turned_on_) {
      for (std::size_t &branch : branches)
        branch += shift;
      errors += parse(checked.turn_on(branches, are_on), [](const ParsedFile &) {});
    }
    if (!errors.empty() && !exclude_culprits(errors, checked))
      fail(errors);
    return errors.empty();
  }

  bool exclude_culprits(const std::string &errors, const Source &checked) {
    bool has_excluded = false;
    const std::map<Line, std::string> failed_before = plan_.failed_lines;
    for (llvm::StringRef message : llvm::split(errors, '\n')) {
      std::size_t number = 0;
      if (!message.consume_front(path_ + ':') || message.consumeInteger(10, number) ||
          !message.contains(": error: "))
        continue;
      const Line line = checked.line(number - 1);
      if (!failed_before.contains(line)) {
        plan_.failed_lines.emplace(line, message.split(": error: ").second);
        has_excluded = true;
        continue;
      }
      for (const auto &[key, body] : plan_.bodies)
        if (source_.line_at(body.span.begin) <= line && line <= source_.line_at(body.span.end) &&
            plan_.functions[body.function].exclusion.empty()) {
          plan_.exclude(body.function,
                        fmt::format("with checks, {} would not compile: {}", line.text(),
                                    message.split(": error: ").second.str()));
          has_excluded = true;
        }
    }
    return has_excluded;
  }

  const ir::Program &program_;
  const Request &request_;
  const std::string path_ = "checked.cl";
  Source source_;
  Plan plan_;
  std::vector<BranchCode> code_;
  std::vector<bool> is_parsed_, are_on_; ///< Of each branch: in any parse, and in the first.
  std::map<Configuration, bool> tried_;  ///< Each with whether it compiles.
  std::vector<std::vector<std::size_t>> turned_on_; ///< The branches of those that do.
};

/// As functions.cpp declares them.
void add_hidden_parameters(ir::Program &program, const std::set<std::string> &kernels) {
  const auto hidden = [&](std::string name, ir::ParameterKind kind, const char *spelling,
                          decltype(ir::Type::shape) shape, std::uint64_t size) {
    program.types.push_back({shape, size, std::max<std::uint64_t>(size, 1), {}, {}, {}});
    ir::Parameter parameter;
    parameter.name = std::move(name);
    parameter.kind = kind;
    parameter.type = program.types.size() - 1;
    parameter.written_type = parameter.device_spelling = spelling;
    return parameter;
  };
  using enum ir::ParameterKind;
  const ir::Parameter report = hidden("kb_report", Global, "__global void *", ir::Void(), 0);
  const ir::Parameter is_open = hidden("kb_is_open", Value, "uint", ir::Scalar::UInt, 4);
  ir::Parameter extent = hidden("", Value, "ulong2", ir::Vector{ir::Scalar::ULong, 2}, 16);
  for (ir::Kernel &kernel : program.kernels) {
    if (!kernels.contains(kernel.name))
      continue;
    const auto pointers = llvm::count_if(kernel.parameters, [](const ir::Parameter &each) {
      return ir::is_buffer(each.kind) || each.kind == Local;
    });
    kernel.parameters.insert(kernel.parameters.end(), {report, is_open});
    for (int index = 0; index < pointers; ++index) {
      extent.name = fmt::format("kb_given_{}", index);
      kernel.parameters.push_back(extent);
    }
  }
}

} // namespace
} // namespace instrument

Instrumented add_checks(const ir::Program &program, const Request &request) {
  instrument::CheckedSource checked = instrument::Instrumenter(program, request).run();
  Instrumented made{program, std::move(checked.gaps)};
  made.program.source = std::move(checked.source);
  made.program.report_labels = std::move(checked.labels);
  instrument::add_hidden_parameters(made.program, checked.kernels);
  return made;
}

} // namespace kernelbind::frontend
