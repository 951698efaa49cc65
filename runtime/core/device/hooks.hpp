// How this folder calls the parts that are built on it, which it cannot name.
#pragma once

#include <kernelbind/base.h>

#include <span>

namespace kernelbind {

/// Each is set once, as the library is loaded, by the part that it concerns. None is called with
/// the registry of contexts and queues locked.
struct Hooks {
  /// What to add to the properties of each queue that the runtime makes.
  cl_command_queue_properties (*queue_properties)();
  /// These drop what they hold of a context that has been retired.
  void (*release_traced_events)(cl_context context);
  void (*release_builds)(cl_context context);
  /// Retires the builds that have a Tenancy of the device.
  void (*release_loaded_builds)(cl_device_id device);
  /// Call after retiring a build or a queue, changing the default queue, or starting a trace.
  void (*drop_stale_launchers)();
  /// Call after a wait of the user's, for a queue that may be null and for events. Throws if a
  /// checked launch that it is to report had a bad access.
  void (*throw_bad_accesses)(cl_command_queue queue, std::span<const cl_event> events);
  /// Prints those that no wait has reported: of a retired context, or with null of all.
  void (*print_bad_accesses)(cl_context context);
  /// Waits for the work in flight at exit. Drivers `can_compile` until their exit handlers run.
  void (*finish_work)(bool can_compile);
};

inline constinit Hooks hooks{};

} // namespace kernelbind
