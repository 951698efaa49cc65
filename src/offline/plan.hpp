// The work of outside tools, as data: it can be printed, run, or found to have been done.
#pragma once

#include "ir/module.hpp"
#include "offline/files.hpp"
#include "offline/target.hpp"

#include <span>

namespace kernelbind::offline {

/// One program to compile for one target.
struct Job {
  const ir::Program &program;
  const Target &target;
  const Settings &settings;
  std::span<const Object> objects; ///< For any target.
  bool makes_object = false;
};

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

Plan plan_spirv(const Job &job);
Plan plan_ptx(const Job &job);
Plan plan_intel_fpga(const Job &job);
Plan plan_xilinx(const Job &job);

/// Its output is a #define for each macro that Clang has ahead of the source, for spirv or ptx.
Plan plan_macro_list(const Job &job);

/// Throws if the SPIR-V or the PTX calls a function that nothing defines.
void refuse_undefined_functions(const Job &job, std::string_view code);

/// The program's file name less its ending, fit for any tool.
std::string stem_of(const ir::Program &program);

/// A source with the program's macros ahead of it. No tool is then trusted to quote a -D.
std::string with_macros(const ir::Program &program, std::string_view source);

/// The options that are not macros.
std::vector<std::string> plain_options(const ir::Program &program);

/// The user's choice of a tool, else `fallback`.
std::string tool(const Settings &settings, const std::string &name, std::string fallback);

/// Appends the user's flags of these scopes. Tools run in the work folder, so paths in them become
/// absolute, and the files among those become inputs of the step.
void add_user_flags(Step &step, const Settings &settings,
                    std::initializer_list<std::string_view> scopes);

} // namespace kernelbind::offline
