// Which program each FPGA is configured with. Its driver loads another when a launch needs it.
#pragma once

#include "core/program/build.hpp"

namespace kernelbind {

/// Whether the device holds one program at a time.
bool is_reconfigurable(const DeviceFacts &device);

/// Call after each launch on a reconfigurable device. A switch goes into the trace.
void note_resident(const Queue &queue, const std::shared_ptr<Build> &build,
                   const kb_kernel &kernel);

} // namespace kernelbind
