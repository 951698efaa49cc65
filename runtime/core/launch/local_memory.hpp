// How much local memory a kernel takes, and how much a launch may.
#pragma once

#include "core/device/device.hpp"

#include <kernelbind/abi.h>

#include <optional>

namespace kernelbind {

/// What the kernel's own local variables take. `built` must have no arguments yet.
cl_ulong own_local_bytes(const kb_kernel &kernel, cl_kernel built, const DeviceFacts &device);

/// For a driver that ends the process when a launch takes too much: the most that it survives.
/// Others are left to refuse for themselves, as some run more than they report.
std::optional<cl_ulong> fatal_local_limit(const DeviceFacts &device);

/// "it needs 70000 bytes of local memory, ...", or "" if the device has enough.
std::string fault_in_local_memory(cl_ulong own, cl_ulong arguments, const DeviceFacts &device);

} // namespace kernelbind
