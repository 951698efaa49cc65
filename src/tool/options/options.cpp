#include "tool/options/options.hpp"

#include "frontend/input/flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <algorithm>

namespace kernelbind::tool {
namespace {

struct Match {
  const Option *option = nullptr;
  std::optional<std::string> joined_value;
};

/// A long option's value may follow `=`, and a short one's may follow directly.
Match find_option(std::string_view word) {
  for (const Option &option : all_options()) {
    if (word == option.name)
      return {&option, std::nullopt};
    if (!word.starts_with(option.name))
      continue;
    const std::string_view rest = word.substr(option.name.size());
    if (option.name.size() == 2 || option.name.ends_with('-'))
      return {&option, std::string(rest)};
    if (rest.starts_with('='))
      return {&option, std::string(rest.substr(1))};
  }
  return {};
}

/// The commands that take Clang's flags are those that take -D.
bool takes_flags(Command command) { return (find_option("-D").option->commands & command) != 0; }

[[noreturn]] void refuse_unknown(std::string_view word, Command command) {
  const llvm::StringRef name = llvm::StringRef(word).split('=').first;
  for (const Option &option : all_options())
    if ((option.commands & command) != 0 && option.name.size() > 4 &&
        name.edit_distance(option.name) <= 2)
      throw UsageError(fmt::format("unknown option '{}'; did you mean '{}'?", word, option.name));
  throw unknown_option(std::string(word), takes_flags(command));
}

std::string_view title_of(const CommandInfo &command) {
  return command.name.empty() ? "generation" : command.name;
}

/// Else a mistyped command would be reported as a kernel file that is missing.
void refuse_mistyped_command(llvm::StringRef word) {
  if (!std::ranges::all_of(word, llvm::isAlpha) || llvm::sys::fs::exists(word))
    return;
  for (const CommandInfo &command : all_commands())
    if (!command.name.empty() && word.edit_distance(command.name) <= 2)
      throw UsageError(
          fmt::format("'{}' is no command or file; did you mean '{}'?", word.str(), command.name));
  throw UsageError(fmt::format("'{}' is no command or file", word.str()));
}

const CommandInfo &take_command(std::span<const char *const> &arguments) {
  for (const CommandInfo &command : all_commands())
    if (!command.name.empty() && !arguments.empty() && command.name == arguments.front()) {
      arguments = arguments.subspan(1);
      return command;
    }
  if (!arguments.empty())
    refuse_mistyped_command(arguments.front());
  return all_commands().front();
}

} // namespace

UsageError unknown_option(const std::string &word, bool takes_flags) {
  const std::string advice = takes_flags ? frontend::advise_on_option(word) : "";
  return UsageError(
      fmt::format("unknown option '{}'{}{}", word, advice.empty() ? "" : "; ", advice));
}

bool is_onnx_file(const std::string &path) {
  return llvm::sys::path::extension(path).equals_insensitive(".onnx");
}

std::string commands_taking(const Option &option) {
  std::vector<std::string_view> names;
  for (const CommandInfo &command : all_commands())
    if ((option.commands & command.command) != 0)
      names.push_back(title_of(command));
  return names.size() == all_commands().size() ? "all" : fmt::to_string(fmt::join(names, ", "));
}

Options parse_arguments(std::span<const char *const> arguments) {
  const CommandInfo &command = take_command(arguments);
  Options options;
  options.command = command.command;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string_view word = *next++;
    if (word == "--") {
      llvm::append_range(options.reading.common.flags, std::span(next, arguments.end()));
      break;
    }
    if (!word.starts_with('-')) {
      options.files.emplace_back(word);
      continue;
    }
    auto [option, value] = find_option(word == "-h" ? "--help" : word);
    if (!option)
      refuse_unknown(word, command.command);
    if ((option->commands & command.command) == 0)
      throw UsageError(fmt::format("{} is not an option of {}, only of {}", option->name,
                                   title_of(command), commands_taking(*option)));
    if (option->value.empty() && value)
      throw UsageError(fmt::format("{} takes no value", option->name));
    if (!option->value.empty() && !value && next != arguments.end())
      value = *next++;
    if (!option->value.empty() && value.value_or("").empty())
      throw UsageError(fmt::format("{} needs a value: {}", option->name, option->value));
    option->apply(options, value.value_or(""));
  }
  if (command.command == Inspect || command.command == Compile)
    for (const std::string &file : options.files)
      if (is_onnx_file(file))
        throw UsageError(fmt::format(
            "{0} takes kernel files, not models; try 'kernelbind onnx {1} {2}'", command.name, file,
            command.command == Inspect ? "--plan" : "--target TARGET"));
  return options;
}

} // namespace kernelbind::tool
