// Waiting for something that can only be polled, without keeping a core busy.
#pragma once

#include <kernelbind/base.h>

#include <chrono>
#include <cstdint>

namespace kernelbind::mpi {

using Clock = std::chrono::steady_clock;

/// Ends every Patience::pause() of the process.
void ring_bell();

/// Rings when the event has finished, if its driver tells. Polling finds it otherwise.
void ring_bell_after(cl_event event);

/// What a round of polling found.
struct Activity {
  bool changed = false;
  /// Another rank is waited for, which rings no bell.
  bool listening = false;
  /// MPI is moving data, which it does only while it is called.
  bool moving = false;
  /// A GPU is waited for. Polling takes no core from its kernels, and its bell may come late.
  bool host_is_free = false;
};

class Patience {
public:
  Patience();

  /// Pauses for a small share of the time that nothing has changed, which bounds the delay.
  void pause(Activity activity);

private:
  std::uint64_t rings_seen_;
  Clock::time_point last_change_ = Clock::now();
};

} // namespace kernelbind::mpi
