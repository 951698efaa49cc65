#include "polling.hpp"

#include "support/callbacks.hpp"
#include "support/immortal.hpp"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <thread>
#include <utility>

namespace kernelbind::mpi {
namespace {

using namespace std::chrono_literals;

/// Long enough for a small transfer, as even the shortest sleep takes about 70 microseconds.
constexpr Clock::duration spin_time = 300us;
constexpr Clock::duration longest_spin_time = 50ms;
constexpr Clock::duration shortest_pause = 20us;
constexpr Clock::duration longest_pause = 1ms;
constexpr Clock::duration longest_pause_for_device = 4ms;
constexpr int pauses_per_wait = 128;
/// MPI may yield too in a round that finds nothing.
constexpr unsigned rounds_per_yield = 4;

Clock::duration pause_length(Activity activity, Clock::duration quiet) {
  if (activity.moving)
    return shortest_pause;
  if (activity.awaits_peer || activity.awaits_gpu)
    return std::clamp(quiet / pauses_per_wait, shortest_pause, longest_pause);
  // A device's callback wakes us, and each needless poll takes a core from a CPU device's kernels.
  return std::clamp(quiet, shortest_pause, longest_pause_for_device);
}

struct Wakeups {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<std::uint64_t> count = 0;
};

} // namespace

void wake_pollers() {
  Wakeups &wakeups = immortal<Wakeups>();
  {
    const std::lock_guard lock(wakeups.mutex);
    ++wakeups.count;
  }
  wakeups.changed.notify_all();
}

void wake_pollers_after(cl_event event) {
  call_back_at_end(event, [](cl_event, cl_int, void *) { wake_pollers(); }, nullptr);
}

Backoff::Backoff() : wakeups_seen_(immortal<Wakeups>().count) {}

void Backoff::pause(Activity activity) {
  Wakeups &wakeups = immortal<Wakeups>();
  const std::uint64_t count = wakeups.count;
  if (std::exchange(wakeups_seen_, count) != count || activity.changed) {
    last_change_ = Clock::now();
    idle_rounds_ = 0;
    return;
  }
  const Clock::duration quiet = Clock::now() - last_change_;
  if (quiet < (activity.moving || activity.awaits_gpu ? longest_spin_time : spin_time)) {
    if (activity.awaits_device || ++idle_rounds_ % rounds_per_yield == 0)
      std::this_thread::yield();
    return;
  }
  std::unique_lock lock(wakeups.mutex);
  wakeups.changed.wait_for(lock, pause_length(activity, quiet),
                           [&] { return wakeups.count != count; });
}

} // namespace kernelbind::mpi
