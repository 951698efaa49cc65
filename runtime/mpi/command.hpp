// The commands that a transfer gives its device, and what they must follow.
#pragma once

#include "errors.hpp"
#include "workspace.hpp"

#include <kernelbind/event.hpp>
#include <kernelbind/memory.h>

#include <functional>
#include <span>
#include <vector>

namespace kernelbind::mpi {

class Command;

/// What the sides of one transfer share. Once the transfer runs, it is under the engine's lock.
struct Ordering {
  Ordering(const kb_transfer &how, Workspace &of_group);
  Ordering(const Ordering &) = delete;

  /// Whether all of `wait` has finished. Throws if one failed.
  bool is_wait_over() const;

  Workspace &workspace;
  kb::queue queue;
  const Place &place;
  std::vector<kb::event> wait;
  bool blocking;
  /// The command with which the transfer's first side took its place in the queue.
  const Command *first = nullptr;
  /// A command that the calling thread has yet to make.
  Command *deferred = nullptr;
};

/// One command, which is either enqueued and then polled, or deferred. A deferred one is a blocking
/// call by the thread that waits for the transfer. That is how a GPU's driver answers soonest.
class Command {
public:
  /// Calls one of the core's transfer functions.
  using Enqueue = std::function<void(const kb_transfer &how)>;

  void enqueue(const Ordering &order, const kb::queue &queue, std::span<const kb::event> after,
               const Enqueue &enqueue);
  void defer(Ordering &order, const kb::queue &queue, Enqueue enqueue);

  /// Makes a deferred command. It may take long, so release the engine's lock for it. Then give the
  /// result to finish(), with the lock.
  MaybeError make() const;
  void finish(MaybeError failure);

  /// True too if there is no command. Throws if it failed, and then calls it `what`.
  bool has_finished(const char *what) const;

  /// Whether the driver is done with it. A deferred one's thread keeps the transfer until then.
  bool is_idle() const;

  /// Empty unless it was enqueued.
  const kb::event &event() const { return event_; }

private:
  kb::event event_;
  Enqueue deferred_;
  cl_command_queue queue_ = nullptr;
  MaybeError failure_;
};

/// A user event that holds commands back. It never gets an error status, because drivers then
/// run the waiting commands anyway, fail the rest of the queue, or crash.
class Gate {
public:
  Gate() = default;
  Gate(const Gate &) = delete;
  ~Gate() { open(); }

  const kb::event &close(const Place &place);
  void open() noexcept;
  bool is_closed() const { return bool(event_); }

private:
  kb::event event_;
};

kb::event new_user_event(const Place &place);

} // namespace kernelbind::mpi
