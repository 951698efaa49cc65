// Shared virtual memory.
#pragma once

#include "core/device/device.hpp"

namespace kernelbind {

/// Throws unless the device has shared virtual memory of that kind, a KB_SVM_ value.
void require_svm(const DeviceFacts &device, cl_uint kind);

} // namespace kernelbind
