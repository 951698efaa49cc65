// Which program each FPGA is configured with. Its driver loads another when a launch needs it.
#pragma once

#include "core/program/build.hpp"

namespace kernelbind::binary {

/// Whether the device holds one program at a time.
bool is_reconfigurable(const DeviceFacts &device);

/// Whether the device's latest launch was of another program than `build`'s, or there was none.
bool would_reconfigure(const DeviceFacts &device, const std::shared_ptr<Build> &build);

/// Call after each launch on a reconfigurable device. A switch goes into the trace.
void note_resident(const Queue &queue, const std::shared_ptr<Build> &build,
                   const kb_kernel &kernel);

} // namespace kernelbind::binary
