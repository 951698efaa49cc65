// Whether a kernel's formulas hold for one build of it.
#pragma once

#include "core/bounds/check.hpp"
#include "core/launch/geometry.hpp"
#include "core/program/build.hpp"

namespace kernelbind {

/// Null if the build's launches are not to be checked.
std::unique_ptr<bounds::Check> bounds_check(const kb_kernel &kernel, const Build &build,
                                            const GeometryRules &geometry);

} // namespace kernelbind
