// An Outline to the files that the user compiles, and those that they include.
#pragma once

#include "emit/binding/binding.hpp"
#include "sycl/outline.hpp"

namespace kernelbind::sycl {

/// NAME.kernels.cpp, NAME.sycl.cpp, and then the rest. `module` has the outline's programs.
std::vector<emit::File> render(const Outline &outline, const ir::Module &module,
                               const emit::Naming &naming);

} // namespace kernelbind::sycl
