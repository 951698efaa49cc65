#include "core/launch/bounds_check.hpp"

#include "core/device/context.hpp"
#include "core/program/device_options.hpp"

namespace kernelbind {

std::unique_ptr<bounds::Check> bounds_check(const kb_kernel &kernel, const Build &build,
                                            const GeometryRules &geometry) {
  if (!kernel.module->extension)
    return nullptr;
  const kb_program &program = kernel.module->programs[kernel.program];
  const DeviceOptions given(program, build.run_time_options(), build.device());
  // Other flags act only through a device's macros, which the formulas allow for.
  if (given.has_other_macros || build.has_other_files())
    return nullptr;
  // From OpenCL C 2.0 on, the last group of a range may be smaller than the others.
  const std::string flags = given.all.flags();
  const bool is_uneven = flags.find("-cl-std=") != flags.find("-cl-std=CL1.");
  return bounds::Check::make(original_of(kernel), build.device().id,
                             {.refuses_reads = is_debug_set(),
                              .has_uniform_groups = !is_uneven,
                              .most_group_items = geometry.most_group_items()});
}

} // namespace kernelbind
