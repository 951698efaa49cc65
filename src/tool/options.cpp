#include "tool/options.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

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

[[noreturn]] void refuse_unknown(std::string_view word) {
  const llvm::StringRef name = llvm::StringRef(word).split('=').first;
  for (const Option &option : all_options())
    if (option.name.size() > 4 && name.edit_distance(option.name) <= 2)
      throw UsageError(fmt::format("unknown option '{}'; did you mean '{}'?", word, option.name));
  throw UsageError(fmt::format("unknown option '{}'; flags for Clang go after '--'", word));
}

const CommandInfo &take_command(std::span<const char *const> &arguments) {
  for (const CommandInfo &command : all_commands())
    if (!command.name.empty() && !arguments.empty() && command.name == arguments.front()) {
      arguments = arguments.subspan(1);
      return command;
    }
  return all_commands().front();
}

} // namespace

Options parse_arguments(std::span<const char *const> arguments) {
  const CommandInfo &command = take_command(arguments);
  Options options;
  options.command = command.command;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string_view word = *next++;
    if (word == "--") {
      options.compiler_flags.insert(options.compiler_flags.end(), next, arguments.end());
      break;
    }
    if (!word.starts_with('-')) {
      options.files.emplace_back(word);
      continue;
    }
    auto [option, value] = find_option(word == "-h" ? "--help" : word);
    if (!option)
      refuse_unknown(word);
    if ((option->commands & command.command) == 0)
      throw UsageError(fmt::format("{} is not an option of {}", option->name,
                                   command.name.empty() ? "generation" : command.name));
    if (option->value.empty() && value)
      throw UsageError(fmt::format("{} takes no value", option->name));
    if (!option->value.empty() && !value && next != arguments.end())
      value = *next++;
    if (!option->value.empty() && value.value_or("").empty())
      throw UsageError(fmt::format("{} needs a value: {}", option->name, option->value));
    option->apply(options, value.value_or(""));
  }
  return options;
}

} // namespace kernelbind::tool
