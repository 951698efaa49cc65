#include "core/device/fork.hpp"

#include "os/process.hpp"
#include "os/thread.hpp"
#include "support/info.hpp"

#include <atomic>

namespace kernelbind {
namespace {

/// The drivers that cannot go on in a child. Oclgrind and Intel's CPU runtime can.
enum ThreadedDriver : unsigned { pocl_driver = 1, intel_emulator = 2, any_driver = 4 };

std::atomic<unsigned> started_drivers = 0, lost_drivers = 0;
std::atomic<bool> is_child = false;

[[gnu::constructor]] void watch_forks() {
  os::on_fork_in_child([] {
    is_child = true;
    lost_drivers = started_drivers | (has_listed_devices() ? pocl_driver : 0U);
    // For the drivers that the runtime knows nothing of.
    if (lost_drivers & any_driver)
      failed_call_advice =
          "; this process was made by fork after OpenCL's first use, which few drivers allow";
  });
}

unsigned threads_of(const Driver &driver) {
  return driver.context_starts_threads ? intel_emulator : 0U;
}

unsigned threads_of(const DeviceFacts &device) {
  return device.is_threaded_pocl ? pocl_driver : threads_of(device.driver);
}

DeviceFacts facts_of(cl_command_queue queue) {
  DeviceFacts device = describe_device(info<cl_device_id>(queue, CL_QUEUE_DEVICE));
  note_queue(device);
  return device;
}

} // namespace

bool is_forked() { return is_child.load(std::memory_order_relaxed); }

void note_context(cl_device_id device) {
  started_drivers |= any_driver | threads_of(driver_of(device));
}

void note_queue(const DeviceFacts &device) {
  started_drivers |= any_driver | threads_of(device);
  // The parent may have started PoCL with calls of its own.
  if (is_forked() && device.is_threaded_pocl && os::is_only_thread())
    lost_drivers |= pocl_driver;
}

bool is_lost_to_fork(const DeviceFacts &device) {
  return is_forked() && (lost_drivers & threads_of(device)) != 0;
}

bool is_lost_to_fork(cl_command_queue queue) noexcept {
  try {
    return is_forked() && is_lost_to_fork(facts_of(queue));
  } catch (const std::exception &) {
    return false;
  }
}

void refuse_after_fork(const DeviceFacts &device) {
  if (is_lost_to_fork(device))
    fail(CL_INVALID_OPERATION, "this process was made by fork after the driver of ", device.name,
         " had started, and that driver cannot go on without its threads: fork before the first "
         "use of OpenCL, or call exec");
}

void refuse_after_fork(cl_command_queue queue) {
  if (is_forked())
    refuse_after_fork(facts_of(queue));
}

void refuse_after_fork(std::span<const cl_event> events) {
  if (!is_forked())
    return;
  for (cl_event event : events)
    if (info<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE)
      if (const auto queue = info<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE))
        refuse_after_fork(queue);
}

} // namespace kernelbind
