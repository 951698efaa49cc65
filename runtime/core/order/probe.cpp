#include "core/order/probe.hpp"

#include "core/device/banks.hpp"
#include "core/device/events.hpp"
#include "support/info.hpp"

#include <thread>

namespace kernelbind::order {
namespace {

constexpr std::chrono::microseconds poll_interval{50};

} // namespace

Ref<cl_event> enqueue_probe(const Position &position) {
  const Queue &queue = position.queue;
  const WaitList wait(queue, position.wait);
  Ref<cl_event> probe;
  // The runtimes of boards cannot take the fill below, and their markers are exact.
  if (const Driver &driver = queue.device().driver;
      driver.binds_buffers_late || driver.callbacks_are_unsafe) {
    probe = banks::mark_turn(queue, {wait.data(), wait.size()});
  } else if (position.is_in_order()) {
    check(clEnqueueMarkerWithWaitList(queue.handle(), wait.size(), wait.data(), probe.out()),
          "clEnqueueMarkerWithWaitList");
  } else {
    // A marker may wait for every earlier command, which the real one would not.
    const cl_int zero = 0;
    const auto scratch = create("clCreateBuffer", clCreateBuffer, queue.context().handle(),
                                CL_MEM_READ_WRITE, sizeof zero, nullptr);
    check(clEnqueueFillBuffer(queue.handle(), scratch.get(), &zero, sizeof zero, 0, sizeof zero,
                              wait.size(), wait.data(), probe.out()),
          "clEnqueueFillBuffer");
  }
  queue.flush();
  return probe;
}

bool has_started(cl_event event, const DeviceFacts &device) {
  const cl_int status = status_of(event);
  if (status != CL_SUBMITTED)
    return status == CL_RUNNING || status == CL_COMPLETE;
  // PoCL submits a command to its threads when it is free to run, but a kernel may occupy them all.
  return device.is_threaded_pocl && std::string_view(device.kind) == "cpu" &&
         info<cl_command_type>(event, CL_EVENT_COMMAND_TYPE) != CL_COMMAND_USER;
}

bool poll_until(const std::function<bool()> &condition, std::chrono::milliseconds limit) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline)
      return false;
    std::this_thread::sleep_for(poll_interval);
  }
  return true;
}

} // namespace kernelbind::order
