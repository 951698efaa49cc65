#include "engine.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

bool is_finished(const std::shared_ptr<Transfer> &transfer) {
  return std::ranges::all_of(transfer->legs, &Leg::is_finished);
}

/// For transfers that have failed, and wait only to get their memory back.
constexpr std::chrono::seconds patience_for_leftovers{5};

} // namespace

void Engine::set_timeout(Clock::duration timeout) {
  const Lock lock(mutex_);
  network_.timeout = timeout;
}

void Engine::settle(Transfer &transfer) {
  if (transfer.has_outcome || !std::ranges::all_of(transfer.legs, &Leg::has_outcome))
    return;
  for (const std::unique_ptr<Leg> &leg : transfer.legs)
    if (!transfer.failure)
      transfer.failure = leg->failure();
  if (!transfer.awaited && !unreported_)
    unreported_ = transfer.failure;
  transfer.has_outcome = true;
  transfer.span.reset();
  if (transfer.event)
    clSetUserEventStatus(transfer.event.handle(),
                         transfer.failure ? transfer.failure->status() : CL_COMPLETE);
  if (drivers_ > 1)
    ring_bell();
}

Activity Engine::step() {
  Activity activity;
  Failure broken;
  attempt(broken, [&] { activity.changed = network_.office.collect(); });
  for (const std::shared_ptr<Transfer> &transfer : transfers_) {
    for (const std::unique_ptr<Leg> &leg : transfer->legs) {
      if (broken)
        leg->abandon(*broken);
      leg->step(network_, activity);
    }
    activity.host_is_free |= transfer->is_on_gpu && !transfer->has_outcome;
    settle(*transfer);
  }
  transfers_.remove_if(is_finished);
  return activity;
}

void Engine::drive_until(Lock &lock, const std::function<bool()> &done) {
  ++drivers_;
  Patience patience;
  for (Activity activity = step(); !done(); activity = step()) {
    lock.unlock();
    patience.pause(activity);
    lock.lock();
  }
  if (--drivers_ == 0)
    has_work_.notify_one();
}

void Engine::work() {
  Lock lock(mutex_);
  const auto is_needed = [&] { return !transfers_.empty() || !network_.office.has_sent_all(); };
  while (!stopping_) {
    if (drivers_ == 0 && is_needed())
      drive_until(lock, [&] { return stopping_ || drivers_ > 1 || !is_needed(); });
    else
      has_work_.wait(lock);
  }
}

void Engine::run(const std::shared_ptr<Transfer> &transfer) {
  Lock lock(mutex_);
  if (!transfer->awaited && !worker_.joinable())
    worker_ = std::thread(&Engine::work, this);
  for (auto leg = transfer->legs.begin(); leg != transfer->legs.end(); ++leg) {
    attempt(transfer->failure, [&] { (*leg)->begin(network_); });
    if (transfer->failure) {
      // A device may still write to the memory of those that never began.
      std::for_each(leg, transfer->legs.end(), [&](std::unique_ptr<Leg> &unused) {
        unused->abandon(*transfer->failure);
        static_cast<void>(unused.release());
      });
      transfer->legs.erase(leg, transfer->legs.end());
      break;
    }
  }
  transfers_.push_back(transfer);
  if (!transfer->awaited) {
    has_work_.notify_one();
    return ring_bell();
  }
  drive_until(lock, [&] {
    return transfer->has_outcome && (transfer->failure || network_.office.has_sent_all());
  });
  raise_if(transfer->failure);
}

Failure Engine::wait() {
  Lock lock(mutex_);
  const auto earlier = transfers_;
  drive_until(lock, [&] {
    return std::ranges::all_of(earlier,
                               [](const auto &each) { return each->awaited || each->has_outcome; });
  });
  return std::exchange(unreported_, std::nullopt);
}

void Engine::stop_worker() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  has_work_.notify_one();
  ring_bell();
  if (worker_.joinable())
    worker_.join();
}

void Engine::abandon_all(const kb::error &error) {
  const Lock lock(mutex_);
  for (const std::shared_ptr<Transfer> &transfer : transfers_)
    for (const std::unique_ptr<Leg> &leg : transfer->legs)
      leg->abandon(error);
}

Engine::Closed Engine::close() {
  stop_worker();
  Failure failure;
  attempt(failure, [&] { network_.office.close(); });
  // The first round fails the reductions that this rank has no part in. After the second, no rank
  // has a transfer that still needs an answer.
  const auto farewell = [&] {
    const auto transfer = std::make_shared<Transfer>();
    transfer->legs.push_back(make_farewell());
    attempt(failure, [&] { run(transfer); });
  };
  farewell();
  if (failure)
    abandon_all(*failure);
  const Failure earlier = wait();
  if (!failure)
    farewell();

  Lock lock(mutex_);
  const auto is_idle = [&] { return transfers_.empty() && network_.office.has_sent_all(); };
  const Clock::time_point deadline = Clock::now() + patience_for_leftovers;
  drive_until(lock, [&] { return is_idle() || failure || Clock::now() > deadline; });
  return {earlier ? earlier : failure, is_idle()};
}

} // namespace kernelbind::mpi
