// Handing a binary that has been checked to a driver.
#pragma once

#include "core/binary/container.hpp"
#include "core/device.hpp"
#include "core/ref.hpp"

namespace kernelbind::binary {

/// Not built yet. Throws core::Error if the driver refuses it.
core::Ref<cl_program> create_program(const Contents &binary, cl_context context,
                                     const core::DeviceFacts &device);

/// What the driver has to say about its last build, compile or link. Empty if it cannot be had.
std::string build_log(cl_program program, cl_device_id device);

} // namespace kernelbind::binary
