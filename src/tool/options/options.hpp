// The command line, as data.
#pragma once

#include "driver/driver.hpp"

namespace kernelbind::tool {

using driver::UsageError;

/// `takes_flags` says whether the command takes Clang's flags after `--`.
UsageError unknown_option(const std::string &word, bool takes_flags);

/// Bits, so that an option can name the commands that take it.
enum Command : unsigned {
  Generate = 1U << 0,
  Inspect = 1U << 1,
  Devices = 1U << 2,
  Compile = 1U << 3,
  Builtins = 1U << 4,
  Onnx = 1U << 5,
  Sycl = 1U << 6
};

/// What the words say. Each command gives the pipeline the parts that concern it.
struct Options {
  Command command = Generate;
  bool help = false, version = false, man_page = false;
  std::optional<std::string> completion;
  std::vector<std::string> files, builtins, registries, flag_files;
  std::optional<std::string> output, depfile;
  driver::ReadSettings reading;
  driver::ModuleSettings modules;
  driver::BinarySettings binaries;
  bool makes_object = false, raw = false;
  onnx::Settings models;
  std::optional<std::string> check, precision;
  std::optional<double> relative_tolerance, absolute_tolerance;
  bool prints_plan = false, is_strict = false;
  std::optional<std::string> device, implementation;
  std::optional<std::uint64_t> seed;
  bool json = false, markdown = false;
};

/// The one declaration of an option, from which the parser, the help, the man page and the shells'
/// completions are made.
struct Option {
  std::string_view name;
  std::string_view value; ///< What the help calls its value. Empty for a switch.
  unsigned commands;
  std::string_view help;
  void (*apply)(Options &options, const std::string &value);
  std::string_view choices = {}; ///< `a|b`: what a shell offers, where `value` does not list it.
};

struct CommandInfo {
  Command command;
  std::string_view name; ///< Empty for the default command.
  std::string_view usage;
  std::string_view summary;
  std::string_view actions = {}; ///< `a|b`: its operands are one of these and names, not files.
};

std::span<const Option> all_options();
std::span<const CommandInfo> all_commands();

/// The names of the commands that take the option, for people.
std::string commands_taking(const Option &option);

/// Throws UsageError.
Options parse_arguments(std::span<const char *const> arguments);

/// By its ending.
bool is_onnx_file(const std::string &path);

std::string help_text();
std::string man_page();

/// For bash, zsh or fish. Throws UsageError for another shell.
std::string completion_script(std::string_view shell);

} // namespace kernelbind::tool
