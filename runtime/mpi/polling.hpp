// Waiting for something that can only be polled, without keeping a core busy.
#pragma once

#include <kernelbind/base.h>

#include <chrono>
#include <cstdint>

namespace kernelbind::mpi {

using Clock = std::chrono::steady_clock;

/// Ends every Backoff::pause() of the process.
void wake_pollers();

/// The same when the event finishes. If its driver never calls back, a later poll finds out.
void wake_pollers_after(cl_event event);

/// What a round of polling found.
struct Activity {
  bool changed = false;
  /// Another rank is waited for, and its messages wake no poller.
  bool awaits_peer = false;
  /// A device is waited for, whose threads may need this core.
  bool awaits_device = false;
  /// MPI is moving data, which it does only while it is called.
  bool moving = false;
  /// A GPU is waited for. Polling takes no core from its kernels, and its callback may be late.
  bool awaits_gpu = false;
};

/// The pauses of one polling loop.
class Backoff {
public:
  Backoff();

  /// Pauses for a small share of the time since the last change, so a wait grows by no more.
  void pause(Activity activity);

private:
  std::uint64_t wakeups_seen_;
  unsigned idle_rounds_ = 0;
  Clock::time_point last_change_ = Clock::now();
};

} // namespace kernelbind::mpi
