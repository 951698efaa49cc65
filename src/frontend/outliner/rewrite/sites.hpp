// Makes the host's compiler and the device's agree on each kernel's type and layout.
//
// Compilers differ in what `[=]` captures, and in what order. So each lambda that a kernel holds
// gets a list. And each lambda or class that tells one kernel from another, but has no name that
// the end of the source could use, gets a site: see sycl/detail/sites.hpp.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"
#include "frontend/outliner/rewrite/edits.hpp"

namespace kernelbind::outliner {

void mark_sites(const Unit &unit, const std::vector<KernelUse> &kernels, Edits &edits);

} // namespace kernelbind::outliner
