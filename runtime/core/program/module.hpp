// What the runtime keeps for each module from its first use: its options and its builds.
#pragma once

#include "core/program/build.hpp"
#include "core/program/option_set.hpp"

namespace kernelbind {

/// The modules of the process, used or not, as their libraries were loaded. Reach it through
/// Locked, which keeps them from being unloaded.
struct LinkedModules : std::vector<const kb_module *> {};

/// The build of a kernel's program for a queue's context and device, under a launch's options,
/// which may be null. It may not be built yet.
std::shared_ptr<Build> find_build(const kb_kernel &kernel, const kb_option_set *options,
                                  const Queue &queue);

/// The kernel whose program a launch with these options runs. The checks of --checked are added to
/// the files at generation, so with other files it is the kernel without them, after a warning.
const kb_kernel &as_launched(const kb_kernel &kernel, const kb_option_set *options);

/// Throws if a served kernel is given options.
void check_takes_options(const kb_kernel &kernel, const kb_option_set *options);

/// As kb_get_access_with().
cl_uint access_of(const kb_kernel &kernel, const kb_option_set *options, cl_uint index);

} // namespace kernelbind
