// What --options-for and --require mean for a binary.
#pragma once

#include "ir/module.hpp"

namespace kernelbind::offline {

/// What is known of the devices that will take a binary. An empty member is not known.
struct TargetDevices {
  std::string kind, name, platform;
};

/// The text of binary::Record::selectors.
std::string selectors_for(const ir::Program &program, const TargetDevices &devices);

/// The program with the macros and the language that --options-for gives these devices. Throws if a
/// macro of --require is left without a value.
ir::Program with_options_for(ir::Program program, const TargetDevices &devices,
                             std::string_view target);

} // namespace kernelbind::offline
