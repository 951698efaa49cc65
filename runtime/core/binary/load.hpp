// Handing a binary that has been checked to a driver.
#pragma once

#include "core/device/device.hpp"
#include "formats/container.hpp"
#include "support/ref.hpp"

namespace kernelbind::binary {

/// Not built yet. Throws Error if the driver refuses it.
Ref<cl_program> create_program(const Contents &binary, cl_context context,
                               const DeviceFacts &device);

/// What the driver has to say about its last build, compile or link. Empty if it cannot be had.
std::string build_log(cl_program program, cl_device_id device);

} // namespace kernelbind::binary
