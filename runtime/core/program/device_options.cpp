#include "core/program/device_options.hpp"

#include "formats/option_words.hpp"
#include "support/device_selector.hpp"
#include "support/error.hpp"
#include "support/vendor_flags.hpp"

namespace kernelbind {
namespace {

/// What follows `prefix`, in each of the program's words that start with it.
std::vector<std::string_view> values_of(const kb_program &program, std::string_view prefix) {
  std::vector<std::string_view> values;
  for (const std::string_view word : strings_of(program.options))
    if (word.starts_with(prefix))
      values.push_back(word.substr(prefix.size()));
  return values;
}

/// Whether --require or --options-for names the macro.
bool is_foreseen(const kb_program &program, std::string_view macro) {
  const auto sets_it = [&](std::string_view word) {
    take_until(word, '=');
    return (word.starts_with("-D") || word.starts_with("-U")) &&
           word.substr(2, word.find_first_of("=(") - 2) == macro;
  };
  return std::ranges::count(values_of(program, require_prefix), macro) != 0 ||
         std::ranges::any_of(values_of(program, options_for_prefix), sets_it);
}

void check_required_macros(const kb_program &program, const Options &options,
                           const DeviceFacts &device) {
  std::vector<std::string_view> missing = values_of(program, require_prefix);
  std::erase_if(missing, [&](auto name) { return !options.definition_of(name).empty(); });
  if (!missing.empty())
    fail(CL_INVALID_BUILD_OPTIONS, program.file, " requires a value for macro",
         missing.size() == 1 ? " " : "s ", joined(missing), ", and its build for ", device.name,
         " has none: give one in the options of the launch or the module, or with --options-for");
}

} // namespace

DeviceOptions::DeviceOptions(const kb_program &program, const Options &run_time_options,
                             const DeviceFacts &device) {
  std::vector<std::string> words;
  std::set<std::string> applied;
  for (std::string_view word : values_of(program, options_for_prefix)) {
    const std::string_view selector = take_until(word, '=');
    if (!DeviceSelector(selector).matches(SIZE_MAX, device.kind, device.name, device.platform_name))
      continue;
    words.emplace_back(word);
    if (affects_source(word))
      applied.emplace(selector);
  }
  selectors = selector_list(applied);

  const auto is_unsuited = [&](std::string_view flag) {
    return !suits_driver(flag, device.platform_name, device.kind);
  };
  const Options parsed = Options::generated_for(program);
  const Options generated = parsed.followed_by(Options(words)).without_flags(is_unsuited);
  all = generated.followed_by(run_time_options).without_flags(is_unsuited);
  has_other_options = all != generated;
  has_other_macros = !all.includes().empty() || all.prologue() != parsed.prologue();
  has_unforeseen_macros =
      !all.includes().empty() ||
      std::ranges::any_of(run_time_options.macro_names(), [&](std::string_view name) {
        const std::string_view definition = all.definition_of(name);
        return (definition.empty() || definition != parsed.definition_of(name)) &&
               !is_foreseen(program, name);
      });
  check_required_macros(program, all, device);
}

} // namespace kernelbind
