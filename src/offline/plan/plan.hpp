// The work of outside tools, as data: it can be printed, run, or found to have been done.
#pragma once

#include "offline/plan/job.hpp"

namespace kernelbind::offline {

/// Paths are relative to the work folder, but for the user's own files.
struct Step {
  std::string summary;
  std::vector<std::string> command;
  std::vector<std::string> inputs;
  std::string output;
  std::string if_missing; ///< How to get the tool.
};

struct InputFile {
  std::string name;
  std::string bytes;
  bool is_source = false;
};

/// The last step's output is the binary.
struct Plan {
  std::vector<InputFile> files;
  std::vector<Step> steps;
};

/// The program's file name without its ending, as an identifier.
std::string stem_of(const ir::Program &program);

/// Lines that give a macro a new value. `head` is its name, with any parameters.
std::string redefinition(std::string_view head, std::string_view value);

/// The same for `NAME[=VALUE]`, as -D takes it.
std::string redefinition(std::string_view definition);

/// A source with the program's macros ahead of it, so that no tool has to quote a -D rightly.
std::string with_macros(const ir::Program &program, std::string_view source);

/// The options that are not macros, nor for some drivers only.
std::vector<std::string> plain_options(const ir::Program &program);

/// The user's choice of a tool, else `fallback`.
std::string tool(const Settings &settings, const std::string &name, const std::string &fallback);

/// Appends the user's flags of these scopes. Tools run in the work folder, so paths in them become
/// absolute, and the files among those become inputs of the step.
void add_user_flags(Step &step, const Settings &settings,
                    std::initializer_list<std::string_view> scopes);

} // namespace kernelbind::offline
