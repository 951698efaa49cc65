#include "core/program/device_options.hpp"

#include "formats/option_words.hpp"
#include "support/device_selector.hpp"
#include "support/error.hpp"
#include "support/vendor_flags.hpp"

namespace kernelbind {
namespace {

void check_required_macros(const kb_program &program, const Options &options,
                           const DeviceFacts &device) {
  std::vector<std::string_view> missing;
  for (const std::string_view word : strings_of(program.options))
    if (word.starts_with(require_prefix))
      if (const auto name = word.substr(require_prefix.size()); options.definition_of(name).empty())
        missing.push_back(name);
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
  for (std::string_view word : strings_of(program.options)) {
    if (!word.starts_with(options_for_prefix))
      continue;
    word.remove_prefix(options_for_prefix.size());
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
  has_other_macros = all.without_flags(is_for_some_drivers).text() !=
                     parsed.without_flags(is_for_some_drivers).text();
  check_required_macros(program, all, device);
}

} // namespace kernelbind
