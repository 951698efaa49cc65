// What the parses of one program, each under a configuration, have found to do.
#pragma once

#include "frontend/instrument/edits.hpp"

namespace kernelbind::frontend::instrument {

/// The bounds of a pointer whose origin cannot be followed, and those of a null one.
inline const std::string unknown_bounds = "KB_UNKNOWN", no_bounds = "KB_NOTHING";

inline const std::string lost_origin =
    "a pointer's origin cannot be followed from here, so accesses "
    "through it are not checked against its own buffer";

/// All the functions of one name.
struct Function {
  std::size_t offset = 0;
  bool is_kernel = false;
  bool is_called = false;
  /// Directives, by offset, that add the hidden arguments to calls which have no edit. Empty if one
  /// macro cannot stand for the function.
  std::map<std::size_t, std::string> macros;
  std::vector<Span> heads; ///< From each declaration's name to the end of its parameters.
  std::string exclusion;   ///< Why it is left as it is. Otherwise empty.
};

/// One definition of a function.
struct Body {
  std::string function;
  Span span;
  std::string group_size; ///< "(16, TILE, 1)", if its head requires that under any options.
  /// The variables of bounds to declare, each with the pointer that it belongs to, if any.
  std::map<std::string, std::string> variables;
  std::set<std::string> parameters; ///< Those of them that its prologue declares already.
};

class Plan {
public:
  explicit Plan(const Source &text) : source(text), edits(text) {}

  /// The index of a line or a name, by which a report gives it.
  std::size_t label(const std::string &text) {
    const auto [entry, is_new] = label_indices_.emplace(text, labels.size());
    if (is_new)
      labels.push_back(text);
    return entry->second;
  }

  /// An identifier that is the same for the same `key` in each configuration.
  std::string variable(const std::string &key) {
    return "kb_bounds_" + std::to_string(variables_.emplace(key, variables_.size()).first->second);
  }

  void note(std::size_t offset, std::string text) {
    notes.emplace(source.line_at(offset), std::move(text));
  }

  void exclude(const std::string &function, std::string why) {
    if (std::string &exclusion = functions[function].exclusion; exclusion.empty())
      exclusion = std::move(why);
  }

  const Source &source;
  Edits edits;
  std::vector<std::string> labels{"", ""}; ///< The first two are of unknown_bounds and no_bounds.
  std::map<std::string, Function> functions;
  std::map<std::string, Body> bodies; ///< By the target of the edit that is the prologue.
  /// Variables of bounds that some code would not keep up to date.
  std::set<std::string> lost;
  /// The lines that would not compile with their checks, each with the error.
  std::map<Line, std::string> failed_lines;
  std::map<std::string, std::string> built_in_macros; ///< Their definitions, by name.
  std::set<std::pair<Line, std::string>> notes;       ///< On what is not checked.
  /// Helpers whose parameters differ between branches. They are passed no bounds.
  std::set<std::string> varying_helpers;
  std::size_t most_buffers = 1; ///< Of one kernel.
  /// Whether global memory may be a program-scope variable, and so in no buffer.
  bool has_global_variables = false;

private:
  std::map<std::string, std::size_t> label_indices_, variables_;
};

} // namespace kernelbind::frontend::instrument
