#include "tasks/graph/signal.hpp"

#include <utility>

namespace kernelbind::tasks {
namespace {

constinit std::mutex unused_mutex;
Signal *first_unused = nullptr;

} // namespace

Signal::Lease Signal::lease() {
  const std::lock_guard lock(unused_mutex);
  return Lease(first_unused ? std::exchange(first_unused, first_unused->next_unused_) : new Signal);
}

void Signal::GiveBack::operator()(Signal *signal) const noexcept {
  const std::lock_guard lock(unused_mutex);
  signal->next_unused_ = std::exchange(first_unused, signal);
}

void Signal::raise() {
  {
    const std::lock_guard lock(mutex_);
    is_raised_ = true;
  }
  changed_.notify_one();
}

void Signal::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_raised_; });
  is_raised_ = false;
}

bool Signal::wait_for(std::chrono::microseconds timeout) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, timeout, [&] { return is_raised_; });
  return std::exchange(is_raised_, false);
}

} // namespace kernelbind::tasks
