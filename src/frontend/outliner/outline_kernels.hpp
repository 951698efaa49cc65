// The kernels of a source that needs no more rewriting, as OpenCL C and as patterns for the host.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"

namespace kernelbind::outliner {

/// Fills in all of `outline` but its sources and dependencies. The programs' names start with
/// `name`. Returns false after printing what a device cannot do.
bool outline_kernels(const Unit &unit, const std::string &name, sycl::Outline &outline);

} // namespace kernelbind::outliner
