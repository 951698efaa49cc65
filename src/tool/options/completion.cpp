// Completion scripts for the shells, made from the table of options.
#include "tool/options/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace kernelbind::tool {
namespace {

enum class ValueKind { None, Text, File, Folder, Word };

/// An option as a shell offers it.
struct Offer {
  std::string name;
  const Option *option;
  ValueKind kind;
  std::string words; ///< Separated by spaces.
};

std::string spaced_words(std::string_view list) {
  std::string words(list);
  std::ranges::replace(words, '|', ' ');
  return words;
}

Offer offer_of(const Option &option) {
  const std::string_view value = option.value;
  const std::string_view list = value.find('|') != value.npos ? value : option.choices;
  const ValueKind kind = value.empty()            ? ValueKind::None
                         : !list.empty()          ? ValueKind::Word
                         : value.ends_with("DIR") ? ValueKind::Folder
                         : value == "FILE"        ? ValueKind::File
                                                  : ValueKind::Text;
  return {std::string(option.name), &option, kind, spaced_words(list)};
}

std::vector<Offer> offers_of(const CommandInfo &command) {
  std::vector<Offer> offers;
  for (const Option &option : all_options()) {
    if ((option.commands & command.command) == 0)
      continue;
    if (!option.name.ends_with('-')) {
      offers.push_back(offer_of(option));
      continue;
    }
    // Such as -cl-, which is only the start of a word.
    for (const std::string_view rest : llvm::split(option.choices, '|'))
      offers.push_back({fmt::format("{}{}", option.name, rest), &option, ValueKind::None, ""});
  }
  return offers;
}

bool takes_files(const CommandInfo &command) {
  return command.actions.empty() && !command.usage.starts_with('[');
}

/// The default command comes last, as a shell's `case` needs.
std::vector<CommandInfo> commands_in_case_order() {
  std::vector<CommandInfo> commands(all_commands().begin(), all_commands().end());
  std::ranges::rotate(commands, commands.begin() + 1);
  return commands;
}

std::string command_names() {
  std::vector<std::string_view> names;
  for (const CommandInfo &command : all_commands().subspan(1))
    names.push_back(command.name);
  return fmt::to_string(fmt::join(names, " "));
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.find(c) != special.npos)
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// All three shells read this quoting alike.
std::string double_quoted(std::string_view text) {
  return fmt::format("\"{}\"", backslashed(text, "\"\\$"));
}

constexpr std::string_view bash_template = R"(# Made by `kernelbind --completion bash`.
_kernelbind() {{
  local line=${{COMP_LINE:0:COMP_POINT}} words options operands offer
  # COMP_WORDS is also split at = and :
  # shellcheck disable=SC2162 # A backslash here keeps a space in a word.
  read -a words <<<"${{line}}."
  local current=${{words[-1]%.}} previous=${{words[-2]}} command=
  ((${{#words[@]}} < 3)) || command=${{words[1]}}
  if [[ $current == --*=* ]]; then
    previous=${{current%%=*}} current=${{current#*=}}
  fi

  case $command in
{}  esac
  if [[ ! -v offer ]]; then
    offer=("${{operands[@]}}")
    [[ $current != -* ]] || offer=(-W "$options")
  fi
  [[ ${{offer[0]}} == -W ]] || compopt -o filenames
  mapfile -t COMPREPLY < <(compgen "${{offer[@]}}" -- "$current")
  # Bash replaces only what follows the last = or :
  COMPREPLY=("${{COMPREPLY[@]#"${{current%"${{current##*[=:]}}"}}"}}")
}}
complete -F _kernelbind kernelbind
)";

std::string bash_case(const CommandInfo &command) {
  std::vector<std::string> names;
  std::string values;
  for (const Offer &offer : offers_of(command)) {
    names.push_back(offer.name);
    if (offer.kind != ValueKind::None)
      values += fmt::format("    {}) offer=({}) ;;\n", offer.name,
                            offer.kind == ValueKind::File     ? "-f"
                            : offer.kind == ValueKind::Folder ? "-d"
                                                              : "-W '" + offer.words + "'");
  }
  std::string operands = takes_files(command) ? "operands=(-f)" : "operands=(-W '')";
  if (command.name.empty())
    operands += fmt::format("\n    [[ -n $command ]] || operands+=(-W '{}')", command_names());
  if (!command.actions.empty())
    operands += fmt::format("\n    ((${{#words[@]}} > 3)) || operands=(-W '{}')",
                            spaced_words(command.actions));
  return fmt::format("  {})\n    options='{}'\n    {}\n    case $previous in\n{}    esac\n    ;;\n",
                     command.name.empty() ? "*" : command.name, fmt::join(names, " "), operands,
                     values);
}

constexpr std::string_view zsh_template = R"(#compdef kernelbind
# Made by `kernelbind --completion zsh`.
local command
((CURRENT < 3)) || command=$words[2]
case $command in
{}esac
)";

std::string zsh_argument(const Offer &offer) {
  const std::string help = backslashed(offer.option->help, "[]");
  if (offer.kind == ValueKind::None)
    return double_quoted(fmt::format("{}[{}]", backslashed(offer.name, "="), help));
  const std::string action = offer.kind == ValueKind::File     ? "_files"
                             : offer.kind == ValueKind::Folder ? "_files -/"
                             : offer.kind == ValueKind::Word
                                 ? "(" + backslashed(offer.words, ":") + ")"
                                 : " ";
  return double_quoted(fmt::format("*{}{}[{}]:{}:{}", offer.name,
                                   offer.name.size() == 2 ? '+' : '=', help,
                                   backslashed(offer.option->value, ":"), action));
}

std::string zsh_case(const CommandInfo &command) {
  std::vector<std::string> arguments;
  for (const Offer &offer : offers_of(command))
    arguments.push_back(zsh_argument(offer));
  if (command.name.empty())
    arguments.push_back(fmt::format(
        R"zsh('1: :_alternative "commands:command:({})" files:file:_files')zsh", command_names()));
  else
    arguments.emplace_back("'1:command: '");
  if (!command.actions.empty())
    arguments.push_back(fmt::format("'2:action:({})' '*:name: '", spaced_words(command.actions)));
  if (takes_files(command))
    arguments.emplace_back("'*:file:_files'");
  return fmt::format("{})\n  _arguments -S \\\n    {}\n  ;;\n",
                     command.name.empty() ? "*" : command.name, fmt::join(arguments, " \\\n    "));
}

constexpr std::string_view fish_template = R"(# Made by `kernelbind --completion fish`.
function __kernelbind_command_is
    set -l words (commandline -opc)
    contains -- "$words[2]" $argv
end
{})";

std::string fish_case(const CommandInfo &command) {
  const std::string start =
      fmt::format("complete -c kernelbind -n '{}__kernelbind_command_is {}'",
                  command.name.empty() ? "not " : "",
                  command.name.empty() ? command_names() : std::string(command.name));
  std::string text = "\n";
  if (!command.name.empty())
    text += fmt::format("complete -c kernelbind -n '__fish_is_nth_token 1' -a {} -d {}\n",
                        command.name, double_quoted(command.summary));
  if (!takes_files(command))
    text += start + " -f\n";
  if (!command.actions.empty())
    text += fmt::format("{} -n '__fish_is_nth_token 2' -a '{}'\n", start,
                        spaced_words(command.actions));
  for (const Offer &offer : offers_of(command)) {
    const bool is_long = offer.name.starts_with("--");
    const std::string value = offer.kind == ValueKind::None   ? ""
                              : offer.kind == ValueKind::File ? " -rF"
                              : offer.kind == ValueKind::Folder
                                  ? " -xa '(__fish_complete_directories)'"
                                  : " -xa '" + offer.words + "'";
    const char style = is_long ? 'l' : offer.name.size() == 2 ? 's' : 'o';
    text += fmt::format("{} -{} {}{} -d {}\n", start, style, offer.name.substr(is_long ? 2 : 1),
                        value, double_quoted(offer.option->help));
  }
  return text;
}

std::string fill_template(std::string_view frame, std::string (*case_of)(const CommandInfo &)) {
  std::string cases;
  for (const CommandInfo &command : commands_in_case_order())
    cases += case_of(command);
  return fmt::format(fmt::runtime(frame), cases);
}

} // namespace

std::string completion_script(std::string_view shell) {
  if (shell == "bash")
    return fill_template(bash_template, bash_case);
  if (shell == "zsh")
    return fill_template(zsh_template, zsh_case);
  if (shell == "fish")
    return fill_template(fish_template, fish_case);
  throw UsageError(fmt::format("--completion takes bash, zsh or fish, not '{}'", shell));
}

} // namespace kernelbind::tool
