#include "bell.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace kernelbind::mpi {
namespace {

using namespace std::chrono_literals;

/// An answer often comes sooner than a sleep could end.
constexpr Clock::duration eager_time = 30us;
constexpr Clock::duration longest_eager_time = 50ms;
constexpr Clock::duration shortest_pause = 20us;
constexpr Clock::duration longest_pause = 1ms;
constexpr Clock::duration longest_pause_for_device = 4ms;
constexpr int pauses_per_wait = 128;

Clock::duration pause_length(Activity activity, Clock::duration quiet) {
  if (activity.moving)
    return shortest_pause;
  if (activity.listening || activity.host_is_free)
    return std::clamp(quiet / pauses_per_wait, shortest_pause, longest_pause);
  // A device rings the bell, and each needless look takes a core from a CPU device's kernels.
  return std::clamp(quiet, shortest_pause, longest_pause_for_device);
}

struct Bell {
  std::mutex mutex;
  std::condition_variable rung;
  std::atomic<std::uint64_t> rings = 0;
};

/// Never destroyed, as drivers call back at any time.
Bell &bell() {
  static Bell *const instance = new Bell;
  return *instance;
}

} // namespace

void ring_bell() {
  {
    const std::lock_guard lock(bell().mutex);
    ++bell().rings;
  }
  bell().rung.notify_all();
}

void ring_bell_after(cl_event event) {
  clSetEventCallback(event, CL_COMPLETE, [](cl_event, cl_int, void *) { ring_bell(); }, nullptr);
}

Patience::Patience() : rings_seen_(bell().rings) {}

void Patience::pause(Activity activity) {
  const std::uint64_t rings = bell().rings;
  if (std::exchange(rings_seen_, rings) != rings || activity.changed) {
    last_change_ = Clock::now();
    return;
  }
  const Clock::duration quiet = Clock::now() - last_change_;
  if (quiet < (activity.moving || activity.host_is_free ? longest_eager_time : eager_time))
    return std::this_thread::yield();
  std::unique_lock lock(bell().mutex);
  bell().rung.wait_for(lock, pause_length(activity, quiet), [&] { return bell().rings != rings; });
}

} // namespace kernelbind::mpi
