#include "core/events.hpp"

#include "core/info.hpp"
#include "core/process.hpp"

#include <kernelbind/device.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace kernelbind::core {
namespace {

cl_int status_of(cl_event event) { return info<cl_int>(event, CL_EVENT_COMMAND_EXECUTION_STATUS); }

[[noreturn]] void fail_command(cl_int status) {
  fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "a command that was waited for failed with ",
       kb_status_name(status), ", status ", status);
}

/// Completes user events as the events that they stand for complete.
///
/// A thread of its own does that, and callbacks only wake it: drivers skip the callbacks of some
/// failed or finished events, and one driver's callback is no safe place to enter another.
class Relay {
public:
  void add(cl_event source, cl_event proxy) {
    std::list<Link> link;
    link.push_back({retain(source), retain(proxy)});
    // Without the callback, polling still finds the event.
    clSetEventCallback(source, CL_COMPLETE, wake, this);
    const std::lock_guard lock(mutex_);
    if (!running_)
      std::thread(&Relay::run, this).detach();
    running_ = true;
    added_.splice(added_.end(), link);
    woken_ = true;
    changed_.notify_one();
  }

private:
  struct Link {
    Ref<cl_event> source;
    Ref<cl_event> proxy;
  };

  static constexpr std::chrono::microseconds shortest_pause{50};
  static constexpr std::chrono::microseconds longest_pause{20'000};

  static void CL_CALLBACK wake(cl_event, cl_int, void *self) {
    Relay &relay = *static_cast<Relay *>(self);
    const std::lock_guard lock(relay.mutex_);
    relay.woken_ = true;
    relay.changed_.notify_one();
  }

  static bool resolve(const Link &link) {
    cl_int status = CL_QUEUED;
    if (const cl_int failure = clGetEventInfo(link.source.get(), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, nullptr))
      status = failure == CL_INVALID_EVENT ? failure : CL_QUEUED; // else ask again
    if (status > CL_COMPLETE)
      return false;
    const cl_int result = clSetUserEventStatus(link.proxy.get(), status);
    return result != CL_OUT_OF_RESOURCES && result != CL_OUT_OF_HOST_MEMORY;
  }

  [[noreturn]] void run() {
    std::list<Link> links;
    auto pause = shortest_pause;
    for (;;) {
      {
        std::unique_lock lock(mutex_);
        const auto woken = [&] { return woken_; };
        if (links.empty())
          changed_.wait(lock, woken);
        else
          changed_.wait_for(lock, pause, woken);
        // A callback may run just before the event's status shows the change.
        pause = std::exchange(woken_, false) ? shortest_pause : std::min(2 * pause, longest_pause);
        links.splice(links.end(), added_);
      }
      links.remove_if(resolve);
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Link> added_;
  bool woken_ = false;
  bool running_ = false;
};

/// An event of `context` that follows `source`, or none if that is complete.
Ref<cl_event> bridge(cl_event source, cl_context context) {
  // Nothing else would make the other context's driver start the command.
  if (status_of(source) > CL_COMPLETE)
    if (const auto queue = info<cl_command_queue>(source, CL_EVENT_COMMAND_QUEUE))
      check(clFlush(queue), "clFlush");
  const cl_int status = status_of(source);
  if (status < 0)
    fail_command(status);
  if (status == CL_COMPLETE)
    return {};
  Ref<cl_event> proxy = create("clCreateUserEvent", clCreateUserEvent, context);
  immortal<Relay>().add(source, proxy.get());
  return proxy;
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

WaitList::WaitList(cl_context context, std::span<const cl_event> events) : events_(events) {
  // PoCL neither runs nor fails a command that is enqueued behind one that has failed.
  for (cl_event event : events)
    if (const cl_int status = status_of(event); status < 0)
      fail_command(status);
  const auto is_local = [&](cl_event event) {
    return info<cl_context>(event, CL_EVENT_CONTEXT) == context;
  };
  if (std::ranges::all_of(events, is_local))
    return;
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

} // namespace kernelbind::core

cl_int kb_wait(const cl_event *events, cl_uint count) {
  using namespace kernelbind::core;
  return guard(__func__, [&] { wait_for(event_list(events, count)); });
}
