#include "core/trace/timing.hpp"

#include "support/immortal.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>
#include <unordered_map>

namespace kernelbind::trace {
namespace {

/// A callback gets a ticket and not a pointer, as drivers may call it very late, or never.
struct Sightings {
  std::mutex mutex;
  std::uintptr_t tickets = 0;
  std::unordered_map<std::uintptr_t, Interval> by_ticket;
};

template <Time Interval::*moment>
void CL_CALLBACK sight(cl_event, cl_int, void *ticket) {
  const Time time = now();
  Sightings &sightings = immortal<Sightings>();
  const std::lock_guard lock(sightings.mutex);
  const auto found = sightings.by_ticket.find(reinterpret_cast<std::uintptr_t>(ticket));
  if (found != sightings.by_ticket.end())
    found->second.*moment = std::max(found->second.*moment, time);
}

Time stamp(cl_event event, cl_profiling_info name) {
  cl_ulong value = 0;
  const cl_int status = clGetEventProfilingInfo(event, name, sizeof value, &value, nullptr);
  return status == CL_SUCCESS ? static_cast<Time>(value) : 0;
}

} // namespace

Time now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::optional<Profile> read_profile(cl_event event) {
  const Profile profile = {
      stamp(event, CL_PROFILING_COMMAND_QUEUED),
      {stamp(event, CL_PROFILING_COMMAND_START), stamp(event, CL_PROFILING_COMMAND_END)}};
  if (profile.queued <= 0 || profile.ran.start <= 0 || profile.ran.end < profile.ran.start)
    return std::nullopt;
  return profile;
}

void DeviceClock::observe(const Profile &profile, Interval enqueue) {
  const Time least = enqueue.start - profile.queued, most = enqueue.end - profile.queued;
  // The lower bound is the closer: a call often loses its core to the thread that it wakes.
  offset_ = std::clamp(offset_.value_or(enqueue.start ? least : most), least, most);
}

Interval DeviceClock::to_host(Interval device) const {
  return {device.start + offset_.value_or(0), device.end + offset_.value_or(0)};
}

Observer::Observer(cl_event event, std::span<const cl_event> wait) {
  {
    Sightings &sightings = immortal<Sightings>();
    const std::lock_guard lock(sightings.mutex);
    ticket_ = ++sightings.tickets;
    sightings.by_ticket[ticket_] = {};
  }
  // A callback that cannot be set only makes the estimate coarser.
  void *ticket = reinterpret_cast<void *>(ticket_);
  for (cl_event earlier : wait)
    clSetEventCallback(earlier, CL_COMPLETE, sight<&Interval::start>, ticket);
  clSetEventCallback(event, CL_COMPLETE, sight<&Interval::end>, ticket);
}

Observer::~Observer() {
  Sightings &sightings = immortal<Sightings>();
  const std::lock_guard lock(sightings.mutex);
  sightings.by_ticket.erase(ticket_);
}

Interval Observer::interval(Time enqueued) const {
  Sightings &sightings = immortal<Sightings>();
  const std::lock_guard lock(sightings.mutex);
  const Interval seen = sightings.by_ticket.at(ticket_);
  const Time end = seen.end ? seen.end : now();
  return {std::min(std::max(seen.start, enqueued), end), end};
}

} // namespace kernelbind::trace
