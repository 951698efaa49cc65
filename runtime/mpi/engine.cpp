#include "engine.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

bool is_finished(const std::shared_ptr<Transfer> &transfer) {
  return std::ranges::all_of(transfer->operations, &Operation::is_finished);
}

/// A transfer that has failed needs no more commands.
bool has_deferred_command(const Transfer &transfer) {
  return transfer.order && transfer.order->deferred &&
         !std::ranges::all_of(transfer.operations, &Operation::has_outcome);
}

/// How long close() waits for MPI and the device to stop using the memory of failed transfers.
constexpr std::chrono::seconds cleanup_timeout{5};

} // namespace

void Engine::set_timeout(Clock::duration timeout) {
  const Lock lock(mutex_);
  group_.timeout = timeout;
}

void Engine::update_outcome(Transfer &transfer) {
  if (transfer.has_outcome || !std::ranges::all_of(transfer.operations, &Operation::has_outcome))
    return;
  for (const std::unique_ptr<Operation> &operation : transfer.operations)
    if (!transfer.failure)
      transfer.failure = operation->failure();
  if (!transfer.awaited && !unreported_)
    unreported_ = transfer.failure;
  transfer.has_outcome = true;
  transfer.span.reset();
  if (transfer.event)
    clSetUserEventStatus(transfer.event.handle(),
                         transfer.failure ? transfer.failure->status() : CL_COMPLETE);
  if (pollers_ > 1)
    wake_pollers();
}

Activity Engine::step() {
  Activity activity;
  MaybeError broken;
  // One message for each transfer, so that a message costs the same however many are open.
  const std::size_t most = std::max<std::size_t>(transfers_.size(), 1);
  attempt(broken, [&] { activity.changed = group_.control.collect(most); });
  for (const std::shared_ptr<Transfer> &transfer : transfers_) {
    const bool had_command = has_deferred_command(*transfer);
    for (const std::unique_ptr<Operation> &operation : transfer->operations) {
      if (broken)
        operation->abandon(*broken);
      operation->step(group_, activity);
    }
    activity.awaits_gpu |=
        transfer->order && transfer->order->place.is_gpu && !transfer->has_outcome;
    // Its own thread may be asleep.
    if (pollers_ > 1 && !had_command && has_deferred_command(*transfer))
      wake_pollers();
    update_outcome(*transfer);
  }
  transfers_.remove_if(is_finished);
  return activity;
}

void Engine::poll_until(Lock &lock, const auto &done) {
  ++pollers_;
  Backoff backoff;
  for (Activity activity = step(); !done(); activity = step()) {
    lock.unlock();
    backoff.pause(activity);
    lock.lock();
  }
  if (--pollers_ == 0 && needs_worker())
    has_work_.notify_one();
}

bool Engine::needs_worker() const {
  return transfers_.empty() ? !group_.control.has_sent_all()
                            : !std::ranges::all_of(transfers_, &Transfer::is_attended);
}

void Engine::work() {
  Lock lock(mutex_);
  while (!stopping_) {
    if (pollers_ == 0 && needs_worker())
      poll_until(lock, [&] { return stopping_ || pollers_ > 1 || !needs_worker(); });
    else
      has_work_.wait(lock);
  }
}

void Engine::begin(Transfer &transfer) {
  for (auto operation = transfer.operations.begin(); operation != transfer.operations.end();
       ++operation) {
    attempt(transfer.failure, [&] { (*operation)->begin(group_); });
    if (transfer.failure) {
      // Those that never began are leaked, as a device may still write to their memory.
      std::for_each(operation, transfer.operations.end(), [&](std::unique_ptr<Operation> &unused) {
        unused->abandon(*transfer.failure);
        static_cast<void>(unused.release());
      });
      transfer.operations.erase(operation, transfer.operations.end());
      return;
    }
  }
}

void Engine::attend(Lock &lock, Transfer &transfer) {
  // Only a shutdown waits for the messages of other transfers, whose ranks may be busy.
  const auto is_over = [&] {
    return transfer.has_outcome &&
           (transfer.failure || transfer.order || group_.control.has_sent_all());
  };
  transfer.is_attended = true;
  do {
    if (has_deferred_command(transfer)) {
      Command &command = *std::exchange(transfer.order->deferred, nullptr);
      lock.unlock();
      const MaybeError failure = command.make();
      lock.lock();
      command.finish(failure);
      // It may tell of a checked kernel's bad access, which no later call would.
      if (failure)
        transfer.failure = failure;
    }
    poll_until(lock, [&] { return is_over() || has_deferred_command(transfer); });
  } while (!is_over());
  transfer.is_attended = false;
  if (pollers_ == 0 && needs_worker())
    has_work_.notify_one();
}

void Engine::run(const std::shared_ptr<Transfer> &transfer) {
  Lock lock(mutex_);
  if (!transfer->awaited && !worker_.joinable())
    worker_ = std::thread(&Engine::work, this);
  begin(*transfer);
  transfers_.push_back(transfer);
  if (transfer->awaited) {
    attend(lock, *transfer);
    return throw_if(transfer->failure);
  }
  lock.unlock();
  has_work_.notify_one();
  wake_pollers();
}

MaybeError Engine::wait() {
  Lock lock(mutex_);
  const auto earlier = transfers_;
  poll_until(lock, [&] {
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
  wake_pollers();
  if (worker_.joinable())
    worker_.join();
}

void Engine::abandon_all(const kb::error &error) {
  const Lock lock(mutex_);
  for (const std::shared_ptr<Transfer> &transfer : transfers_)
    for (const std::unique_ptr<Operation> &operation : transfer->operations)
      operation->abandon(error);
}

Engine::Closed Engine::close() {
  stop_worker();
  MaybeError failure;
  attempt(failure, [&] { group_.control.close(); });
  // The first round fails the reductions that this rank has no part in. After the second, no rank
  // has a transfer that still needs an answer.
  const auto shut_down = [&] {
    const auto transfer = std::make_shared<Transfer>();
    transfer->operations.push_back(make_shutdown());
    attempt(failure, [&] { run(transfer); });
  };
  shut_down();
  if (failure)
    abandon_all(*failure);
  const MaybeError earlier = wait();
  if (!failure)
    shut_down();

  Lock lock(mutex_);
  const auto is_idle = [&] { return transfers_.empty() && group_.control.has_sent_all(); };
  const Clock::time_point deadline = Clock::now() + cleanup_timeout;
  poll_until(lock, [&] { return is_idle() || failure || Clock::now() > deadline; });
  group_.control.stop_listening();
  return {earlier ? earlier : failure, is_idle()};
}

} // namespace kernelbind::mpi
