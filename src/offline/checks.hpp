// What is refused of a binary for any target.
#pragma once

#include "offline/plan/job.hpp"

namespace kernelbind::offline {

/// Throws if the target's compiler would see other parameters than the wrappers have. OpenCL C for
/// Clang is compiled with checks of that. Other sources are parsed again under the target's macros.
void refuse_other_interfaces(const Job &job);

/// Throws if the macros of --options-for, which are among the job's options, change a kernel's
/// parameters or its required group size. The runtime takes both from the wrappers.
void refuse_changes_by_options(const Job &job);

/// Throws if `payload` holds the program's code as plain text, as aoc keeps it for its reports.
/// `subject` names the binary.
void refuse_source_within(const ir::Program &program, std::string_view payload,
                          std::string_view subject);

} // namespace kernelbind::offline
