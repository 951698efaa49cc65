// The task engine as the SYCL layer uses it. It changes from release to release: programs use
// kb::graph.
//
// A command is a task for one given queue, or for the host. One engine orders all of a process's
// commands. If a command needs no copy, and all that it follows is in its device's queues, the
// thread that submits it also enqueues it.
#ifndef KERNELBIND_DETAIL_COMMANDS_HPP
#define KERNELBIND_DETAIL_COMMANDS_HPP

#include <kernelbind/event.hpp>
#include <kernelbind/queue.hpp>

#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>

namespace kernelbind::tasks {
struct Lane;
struct Outcome;
struct Region;
struct Task;
} // namespace kernelbind::tasks

namespace kb::detail::commands {

/// The host's side of an array. It need have no memory until the engine asks, from any thread.
class host_memory {
public:
  host_memory(std::size_t bytes, bool is_initialized) : size(bytes), has_contents(is_initialized) {}
  virtual ~host_memory() = default;

  virtual const std::byte *for_reading() = 0;
  /// Without `keeps_contents`, all of it is about to be written.
  virtual std::byte *for_writing(bool keeps_contents) = 0;

  /// Whether the contents will be needed after the drivers have gone. If so, for_writing() must now
  /// give memory of its own, as the program's may be gone too.
  virtual bool prepare_for_exit() = 0;

  const std::size_t size;

  // These are the engine's.
  /// Stands for the array in the search for overlaps.
  std::uintptr_t address = 0;
  bool has_contents, is_abandoned = false;
};

/// Names a command, which may have finished. An empty one has.
struct ticket {
  kernelbind::tasks::Task *task = nullptr;
  std::uint64_t serial = 0;
};

class queue;

/// Bytes of an array, which are ordered and moved on their own.
class data {
public:
  /// It has no bytes, and only puts its users in order.
  KB_API data();
  KB_API data(std::shared_ptr<host_memory> whole, std::size_t offset, std::size_t size);
  data(const data &) = delete;
  /// Commands that use it may still be pending.
  KB_API ~data();

  /// Equal for the same bytes.
  kernelbind::tasks::Region *handle() const noexcept { return region_; }

  /// From now on, nothing of the array is copied back unless a command or a hold needs it.
  KB_API void abandon() const;
  /// Its buffer on the queue's device is never evicted. That is `given`, which has the contents, or
  /// else the one that the next command there gets.
  KB_API void keep_on(const queue &home, cl_mem given) const;

private:
  kernelbind::tasks::Region *region_;
};

struct use {
  kernelbind::tasks::Region *region;
  bool writes;
  /// It needs none of the old contents.
  bool discards;
  /// Set by the engine before command::enqueue().
  cl_mem memory = nullptr;
  std::uint64_t identity = 0;
};

/// In nanoseconds. They are known once the command has finished.
struct times {
  std::uint64_t submitted = 0, started = 0, ended = 0;
  /// A command of several steps sets this to the event of its first.
  event first_step;
};

class command {
public:
  virtual ~command() = default;

  /// On one of the engine's threads, with its data in the host's memory.
  virtual void run_on_host() = 0;
  /// Puts it in its queue behind `wait`, and gives a reference to the event of its end. It is
  /// called again if it throws a kb::error for lack of memory.
  virtual cl_event enqueue() = 0;

  /// At most one for each region.
  std::vector<use> uses;
  std::vector<ticket> after;
  /// The engine adds those of the unfinished predecessors in other queues.
  std::vector<event> wait;
  std::shared_ptr<times> timed;
  bool is_for_host = false;
  /// It launches a kernel that was generated with --checked.
  bool is_checked = false;
  /// The engine keeps it until it has finished, and enqueues it on a thread of its own.
  bool is_kept = false;
  /// It copies from the host. A driver may read that memory as soon as the command is enqueued, so
  /// it is enqueued only when those before it have finished.
  bool reads_host = false;
};

/// What a command's failure leaves undefined cancels the commands that need it, until the failure
/// has been taken from its queue.
class queue {
public:
  /// It does not own the order of `native`: commands reach that as they become ready.
  KB_API queue(const kb::queue &native, bool is_in_order);
  queue(const queue &) = delete;
  /// Its commands go on. Their failures are printed, as are those that were never taken.
  KB_API ~queue();

  /// Takes `next` unless it has been enqueued at once.
  KB_API ticket submit(std::unique_ptr<command> &next) const;
  /// Says that others put commands in the OpenCL queue too, or that it is out of order.
  KB_API void share() const;
  /// For the commands submitted so far.
  KB_API void wait() const;
  KB_API std::vector<std::exception_ptr> take_failures() const;

  kernelbind::tasks::Lane *handle() const noexcept { return lane_; }

private:
  kernelbind::tasks::Lane *lane_;
};

/// The host's turn with some data. Commands that conflict with it wait until it is destroyed.
class hold {
public:
  /// Waits, and brings the data to the host.
  KB_API explicit hold(const use &wanted);
  hold(const hold &) = delete;
  KB_API ~hold();

  /// Whether a command waits for it.
  KB_API bool has_followers() const;

  /// What has left the data undefined, in which case nothing is held.
  std::exception_ptr failure;
  /// Whether that is a command's failure, which its queue has too.
  bool is_failure_of_command = false;

private:
  kernelbind::tasks::Task *task_;
  std::shared_ptr<kernelbind::tasks::Outcome> outcome_;
};

KB_API void wait(ticket which);
/// Waits until the command is in its device's queue, unless it is behind the host or another
/// device. On a driver that takes one thread at a time, it waits for the command's end.
KB_API void wait_until_enqueued(ticket which);
/// Waits for the commands of a queue, or of all queues of a context. If the host has a task or a
/// hold, which may be waiting for the caller, it waits only for those that have been enqueued.
KB_API void settle(const queue &which);
KB_API void settle(cl_context which);

struct progress_report {
  bool is_finished;
  /// Set while it is in a device's queue.
  event native;
};
KB_API progress_report poll(ticket which);

/// Hold it around calls of a driver that takes one thread at a time. Call nothing here meanwhile.
KB_API std::recursive_mutex &driver_mutex();
/// Whether this thread runs host commands.
KB_API bool is_own_thread();
/// Whether drivers may be unfit to release anything: at exit, or in the child of a fork.
KB_API bool is_ending();

} // namespace kb::detail::commands

#endif
