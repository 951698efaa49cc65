// The outliner's other job: C++ for OpenCL as OpenCL C, for drivers that take no SPIR-V.
#pragma once

#include "sycl/outline.hpp"

namespace kernelbind::outliner {

/// `path` has a whole program, with its includes and macros in place. The kernels keep their names,
/// and take the same arguments.
sycl::Printed print_opencl(const std::string &path, const std::vector<std::string> &flags);

} // namespace kernelbind::outliner
