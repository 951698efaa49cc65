// Carrying out a plan.
#pragma once

#include "offline/plan/plan.hpp"

#include <filesystem>

namespace kernelbind::offline {

/// The absolute path of a program: `name` itself if it has a folder, else as found on PATH.
std::optional<std::string> find_program(const std::string &name);

/// Runs every step in a temporary folder, and returns the binary.
std::string run_all_steps(const Plan &plan);

/// Runs in `folder` the steps whose commands or inputs have changed since they last succeeded
/// there, with a line of progress for each, and returns the binary.
std::string run_changed_steps(const Plan &plan, const std::filesystem::path &folder);

/// The commands, and the settings files that they read, as a shell would take them.
std::string describe(const Plan &plan, std::string_view folder);

} // namespace kernelbind::offline
