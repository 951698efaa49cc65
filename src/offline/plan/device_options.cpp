#include "offline/plan/device_options.hpp"

#include "formats/option_words.hpp"
#include "frontend/input/flags.hpp"
#include "support/device_selector.hpp"
#include "support/vendor_flags.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace kernelbind::offline {
namespace {

bool selects(const std::string &selector, const TargetDevices &devices) {
  return DeviceSelector(selector).matches(SIZE_MAX, devices.kind, devices.name, devices.platform);
}

} // namespace

std::string selectors_for(const ir::Program &program, const TargetDevices &devices) {
  std::set<std::string> applied;
  for (const auto &[selector, flags] : program.device_options)
    if (selects(selector, devices) && std::ranges::any_of(flags, affects_source))
      applied.insert(selector);
  return selector_list(applied);
}

ir::Program with_options_for(ir::Program program, const TargetDevices &devices,
                             std::string_view target) {
  std::vector<std::string> added;
  for (const auto &[selector, flags] : program.device_options)
    if (selects(selector, devices))
      std::ranges::copy_if(flags, std::back_inserter(added), affects_source);
  if (!added.empty()) {
    added.insert(added.begin(), program.options.begin(), program.options.end());
    program.options = frontend::merge_flags(added);
  }
  std::vector<std::string> defined = program.options;
  std::erase_if(defined, [](const std::string &flag) { return !flag.starts_with("-D"); });
  const std::set<std::string> macros = frontend::macros_in(defined);
  for (const std::string &macro : program.required_macros)
    if (!macros.contains(macro))
      throw std::runtime_error(fmt::format(
          "{} requires macro {}, so a binary for the target {} needs its value: give one with "
          "--options-for, or use -D in place of --require",
          program.file, macro, target));
  return program;
}

} // namespace kernelbind::offline
