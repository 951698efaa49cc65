// When a command ran, on the host's clock.
#pragma once

#include "core/trace/command.hpp"
#include "support/ref.hpp"

#include <optional>

namespace kernelbind::trace {

struct Interval {
  Time start = 0, end = 0;
};

/// What a queue with profiling says of a command, on its device's clock.
struct Profile {
  Time queued;
  Interval ran;
};

/// Nothing if the driver has no sound times.
std::optional<Profile> read_profile(cl_event event);

/// Maps a device's clock to the host's. OpenCL 1.2 has no call for that, but each command gives a
/// bound on either side: its "queued" stamp was taken during the call that enqueued it.
class DeviceClock {
public:
  /// Moves the offset no more than this command demands, so it converges, and follows drift.
  void observe(const Profile &profile, Interval enqueue);
  Interval to_host(Interval device) const;

private:
  std::optional<Time> offset_;
};

/// For a queue without profiling: notes when callbacks report a command, and the events that it
/// waits for, as complete.
class Observer {
public:
  Observer(cl_event event, std::span<const cl_event> wait);
  Observer(const Observer &) = delete;
  Observer &operator=(const Observer &) = delete;
  ~Observer();

  /// From when it could start to when it ended. Call it once the command has finished.
  Interval interval(Time enqueued) const;

private:
  std::uintptr_t id_;
};

} // namespace kernelbind::trace
