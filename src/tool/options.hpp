// The command line, as data.
#pragma once

#include "ir/module.hpp"
#include "tool/binary_options.hpp"
#include "tool/onnx_options.hpp"

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace kernelbind::tool {

/// A mistake in the command line, as opposed to one in an input. The exit status is 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// `takes_flags` says whether the command takes Clang's flags after `--`.
UsageError unknown_option(const std::string &word, bool takes_flags);

/// Bits, so that an option can name the commands that take it.
enum Command : unsigned {
  Generate = 1U << 0,
  Inspect = 1U << 1,
  Devices = 1U << 2,
  Compile = 1U << 7,
  Builtins = 1U << 8,
  Onnx = 1U << 9
};

struct Variant {
  std::string name;
  std::vector<std::string> macros; ///< `T=float`
};

struct Options {
  Command command = Generate;
  bool help = false;
  bool version = false;
  bool man_page = false;
  std::optional<std::string> completion;
  bool json = false;
  bool signatures_only = false;
  std::vector<std::string> files;
  std::vector<std::string> compiler_flags;
  std::vector<Variant> variants;
  std::optional<ir::Dialect> dialect;
  std::optional<std::string> output;
  std::optional<std::string> module;
  std::optional<std::string> outer_namespace;
  std::string owner;
  std::optional<std::string> depfile;
  BinaryOptions binaries;
  OnnxOptions onnx;
  std::vector<std::string> builtins;
  std::vector<std::string> registries;
  std::optional<std::string> device;
  std::optional<std::string> implementation;
  std::optional<std::uint64_t> seed;
  bool markdown = false;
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
  int (*run)(const Options &options);
  std::string_view actions = {}; ///< `a|b`: its operands are one of these and names, not files.
};

std::span<const Option> all_options();
std::span<const CommandInfo> all_commands();

/// Their names, for people.
std::string commands_taking(const Option &option);

/// Throws UsageError.
Options parse_arguments(std::span<const char *const> arguments);

} // namespace kernelbind::tool
