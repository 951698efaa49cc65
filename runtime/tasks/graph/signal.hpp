// Waking a thread, also from a driver's callback.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace kernelbind::tasks {

/// Signals are never freed, because a driver may call back at any later time. They are reused, so
/// a thread must expect spurious wake-ups.
class Signal {
  struct GiveBack {
    void operator()(Signal *signal) const noexcept;
  };

public:
  using Lease = std::unique_ptr<Signal, GiveBack>;
  static Lease lease();

  void raise();
  void wait();
  /// Returns whether it was raised.
  bool wait_for(std::chrono::microseconds timeout);

private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_raised_ = false;
  Signal *next_unused_ = nullptr;
};

} // namespace kernelbind::tasks
