// Finding devices, and what the runtime needs to know of one.
#pragma once

#include "support/drivers.hpp"

#include <kernelbind/base.h>

#include <string>
#include <string_view>
#include <vector>

namespace kernelbind {

struct DeviceFacts {
  cl_device_id id;
  cl_platform_id platform;
  std::string name;
  std::string platform_name;
  /// All that tells one compiler from another: names and versions of platform, device and driver.
  std::string signature;
  std::string extensions;
  /// As kb_device_kind() gives it.
  const char *kind;
  /// The lowest of the loader's, the platform's and the device's OpenCL version: 120, 200, 300.
  /// Call nothing newer.
  int version;
  /// Whether the device works in the host's own memory.
  bool unified_memory;
  bool has_fp64;
  Driver driver;
  /// A device of PoCL's, other than the one that runs commands on the caller's thread.
  bool is_threaded_pocl;
  /// Zero without shared virtual memory.
  cl_device_svm_capabilities svm;
  cl_ulong local_memory_bytes;
  cl_ulong max_allocation_bytes;
  /// What the origin of a sub-buffer must be a multiple of.
  size_t base_alignment_bytes;

  bool has_extension(std::string_view extension) const;
};

/// Asks the driver. A Queue keeps the answer for its device.
DeviceFacts describe_device(cl_device_id device);

/// The same for its driver alone, which does not open the device.
Driver driver_of(cl_device_id device);

/// As kb_can_retain().
bool can_retain(cl_mem memory);

/// Whether list_devices() has ever reached a driver, which may then have started threads.
bool has_listed_devices();

/// The devices of every platform. Throws if there is no platform.
std::vector<cl_device_id> list_devices();

/// As kb_find_device().
cl_device_id find_device(std::string_view selector);

} // namespace kernelbind
