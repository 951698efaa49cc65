// Handing a source, or a binary that has been checked, to a driver.
#pragma once

#include "core/device/device.hpp"
#include "formats/container.hpp"
#include "support/ref.hpp"

namespace kernelbind::binary {

/// The programs that these make are not built yet. They throw if the driver refuses.
Ref<cl_program> create_from_source(std::string_view text, cl_context context);
Ref<cl_program> create_from_bytes(std::string_view bytes, cl_context context, cl_device_id device);
Ref<cl_program> create_program(const Contents &binary, cl_context context,
                               const DeviceFacts &device);

/// What the driver has to say about its last build, compile or link. Empty if it cannot be had.
std::string build_log(cl_program program, cl_device_id device);

} // namespace kernelbind::binary
