// Whether a binary is meant for a device.
#pragma once

#include "core/device/device.hpp"
#include "formats/container.hpp"

namespace kernelbind::binary {

/// Throws UnusableBinary, with what the binary is for, unless the device's driver may be given it.
void verify_meant_for(const Contents &binary, const DeviceFacts &device);

/// Lower is better: the device's own code, then what its driver must still compile.
int preference(const Record &record);

} // namespace kernelbind::binary
