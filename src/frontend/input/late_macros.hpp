// Macros whose values only a build knows: those of --require, and those that --options-for sets.
#pragma once

#include "frontend/input/flags.hpp"
#include "ir/module.hpp"

namespace kernelbind::frontend {

/// Their names.
std::set<std::string> late_macros(const Flags &flags,
                                  const std::vector<ir::DeviceOptions> &devices);

/// Directives that stand for all macros of the command line. Each device's are in a branch.
std::string macro_directives(const Flags &flags, const std::vector<ir::DeviceOptions> &devices);

/// The macros of --require that `program` may use. It must have its source and all its options.
std::set<std::string> required_macros(const Flags &flags, const ir::Program &program);

} // namespace kernelbind::frontend
