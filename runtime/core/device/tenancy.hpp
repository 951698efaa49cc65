// For a device that holds one program at a time: whether that is one of the runtime's.
#pragma once

#include <kernelbind/base.h>

#include <memory>

namespace kernelbind {

/// The device gets no other program for as long as a copy of this exists.
using Tenancy = std::shared_ptr<const void>;

/// Null if the runtime has no program on the device.
Tenancy current_tenancy(cl_device_id device);

/// Retires the build that the device holds, and waits until nothing uses it. The caller must not.
Tenancy begin_tenancy(cl_device_id device);

/// As kb_watch_switches(). Within the core, `make_way` may throw.
void watch_switches(void (*make_way)(cl_device_id device));

/// Calls those functions.
void announce_switch(cl_device_id device);

} // namespace kernelbind
