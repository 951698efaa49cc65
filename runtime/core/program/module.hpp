// What the runtime keeps for each module from its first use: its options and its builds.
#pragma once

#include "core/program/build.hpp"

namespace kernelbind {

/// The build of a module's program for a queue's context and device. It may not be built yet.
std::shared_ptr<Build> find_build(const kb_module &module, uint32_t program, const Queue &queue);

/// As kb_get_access().
cl_uint access_of(const kb_kernel &kernel, cl_uint index);

} // namespace kernelbind
