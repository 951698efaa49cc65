// From a model's plans to the programs of its module.
#pragma once

#include "ir/module.hpp"

#include <functional>

namespace kernelbind::driver {

/// A network's program, and then those of the built-ins that it calls.
using NetworkPrograms = std::vector<ir::Program>;

/// Drops the other plans, and the built-ins that only they call. If the default plan is among them,
/// the first that is left takes its place.
void keep_plans(NetworkPrograms &programs, const std::function<bool(const ir::Plan &)> &is_kept);

/// Appends a program for each plan's source, and marks the programs that no FPGA runs. `prefix`
/// goes before the kernels' names, so that those of several models can share a bitstream.
void add_plan_programs(NetworkPrograms &programs, const std::string &prefix = {});

/// Drops each plan that calls a program with neither source nor binary, as --no-source leaves those
/// that no FPGA runs. The programs stay, so that the headers do not depend on the binaries.
void drop_plans_without_code(ir::Module &module);

} // namespace kernelbind::driver
