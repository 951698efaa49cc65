#include "core/trace/timing.hpp"

#include "support/callbacks.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <unordered_map>

namespace kernelbind::trace {
namespace {

/// When callbacks came, by each Observer's id. A callback gets that id and not a pointer, as
/// drivers may call it very late, or never.
struct CallbackTimes : std::unordered_map<std::uintptr_t, Interval> {
  std::uintptr_t last_id = 0;
};

template <Time Interval::*moment>
void CL_CALLBACK note_time(cl_event, cl_int, void *id) {
  const Time time = now();
  const Locked<CallbackTimes> times;
  if (const auto found = times->find(reinterpret_cast<std::uintptr_t>(id)); found != times->end())
    found->second.*moment = std::max(found->second.*moment, time);
}

Time stamp(cl_event event, cl_profiling_info name) {
  cl_ulong value = 0;
  const cl_int status = clGetEventProfilingInfo(event, name, sizeof value, &value, nullptr);
  return status == CL_SUCCESS ? static_cast<Time>(value) : 0;
}

} // namespace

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
    const Locked<CallbackTimes> times;
    id_ = ++times->last_id;
    (*times)[id_] = {};
  }
  // A callback that cannot be set only makes the estimate coarser.
  void *id = reinterpret_cast<void *>(id_);
  for (cl_event earlier : wait)
    call_back_at_end(earlier, note_time<&Interval::start>, id);
  call_back_at_end(event, note_time<&Interval::end>, id);
}

Observer::~Observer() { Locked<CallbackTimes>()->erase(id_); }

Interval Observer::interval(Time enqueued) const {
  const Interval seen = Locked<CallbackTimes>()->at(id_);
  const Time end = seen.end ? seen.end : now();
  return {std::min(std::max(seen.start, enqueued), end), end};
}

} // namespace kernelbind::trace
