#include "core/device/events.hpp"

#include "core/device/fork.hpp"
#include "core/device/hooks.hpp"
#include "core/device/watch.hpp"
#include "support/info.hpp"

#include <kernelbind/device.h>

#include <algorithm>
#include <array>

namespace kernelbind {
namespace {

[[noreturn]] void fail_command(cl_int status) {
  fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that was waited for failed with ",
       kb_status_name(status), ", status ", status);
}

/// An event of `context` that follows `source`, or none if that is complete.
Ref<cl_event> bridge(cl_event source, cl_context context) {
  // Nothing else would make the other context's driver start the command.
  if (status_of(source) > CL_COMPLETE)
    if (const auto queue = info<cl_command_queue>(source, CL_EVENT_COMMAND_QUEUE))
      flush_queue(queue);
  const cl_int status = status_of(source);
  if (status < 0)
    fail_command(status);
  if (status == CL_COMPLETE)
    return {};
  Ref<cl_event> proxy = create("clCreateUserEvent", clCreateUserEvent, context);
  const auto held = std::make_shared<std::array<Ref<cl_event>, 2>>();
  *held = {retain(source), retain(proxy.get())};
  when_finished(retain(source),
                [held, follower = proxy.get()](cl_int end) { set_user_event(follower, end); });
  return proxy;
}

/// A driver need not start a command that another queue waits for until its own is flushed.
void flush_for(const Queue &waiting, cl_event event) {
  const auto handle = info<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE);
  // Oclgrind runs the commands inside the flush, and hangs there behind a user event.
  if (!handle || handle == waiting.handle() || waiting.device().driver.is_single_threaded)
    return;
  if (const auto owner = known_queue(handle); owner && &owner->context() == &waiting.context())
    owner->flush();
}

} // namespace

std::span<const cl_event> event_list(const cl_event *events, cl_uint count) {
  if (count > 0 && !events)
    fail(CL_INVALID_EVENT_WAIT_LIST, "the list of events is null, but its count is ", count);
  for (cl_uint i = 0; i < count; ++i)
    if (!events[i])
      fail(CL_INVALID_EVENT_WAIT_LIST, "event ", i, " of the ", count, " to wait for is null");
  return {events, count};
}

void wait_for(std::span<const cl_event> events) {
  refuse_after_fork(events);
  cl_int failed_command = CL_COMPLETE;
  cl_int failed_wait = CL_SUCCESS;
  for (cl_event event : events) {
    const cl_int waited = clWaitForEvents(1, &event);
    if (const cl_int status = status_of(event); status < 0)
      failed_command = failed_command ? failed_command : status;
    else if (waited != CL_SUCCESS)
      failed_wait = waited;
  }
  if (failed_command)
    fail_command(failed_command);
  check(failed_wait, "clWaitForEvents");
}

WaitList::WaitList(const Queue &queue, std::span<const cl_event> events) : events_(events) {
  for (cl_event event : events) {
    const cl_int status = status_of(event);
    // PoCL neither runs nor fails a command that is enqueued behind one that has failed.
    if (status < 0)
      fail_command(status);
    if (status == CL_QUEUED)
      flush_for(queue, event);
  }
  cl_context context = queue.context().handle();
  const auto is_local = [&](cl_event event) {
    return info<cl_context>(event, CL_EVENT_CONTEXT) == context;
  };
  if (std::ranges::all_of(events, is_local))
    return;
  refuse_after_fork(events);
  for (cl_event event : events) {
    if (is_local(event)) {
      replaced_.push_back(event);
    } else if (Ref<cl_event> proxy = bridge(event, context)) {
      replaced_.push_back(proxy.get());
      proxies_.push_back(std::move(proxy));
    }
  }
  events_ = replaced_;
}

} // namespace kernelbind

cl_int kb_wait(const cl_event *events, cl_uint count) {
  using namespace kernelbind;
  return guard(__func__, [&] {
    wait_for(event_list(events, count));
    hooks.throw_bad_accesses(nullptr, {events, count});
  });
}
