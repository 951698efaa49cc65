// A graph's state, and the steps of a task's life:
//
//   describe ─► order ─► plan ─► admit ─► stage ─► run ─► finish
//   request.cpp order.cpp  schedule.cpp  data.cpp  workers  order.cpp
//
// One lock guards it all. No OpenCL command, and none of the user's code, runs under that lock.
// Whoever changes the state calls progress() before unlocking.
#pragma once

#include "tasks/common.hpp"
#include "tasks/graph/history.hpp"
#include "tasks/graph/place.hpp"

#include <kernelbind/trace.hpp>

#include <atomic>
#include <span>
#include <unordered_map>

namespace kernelbind::tasks {

using Lock = std::unique_lock<std::mutex>;
using Functions = std::vector<std::shared_ptr<kb::detail::host_function>>;

struct Engine {
  explicit Engine(const kb::graph_options &options);

  /// Spins for a moment before it sleeps, as the lock is held for less time than a wake-up takes.
  void acquire(Lock &held);
  Lock lock();

  /// Whether this is a forked child, and the threads stayed in the parent.
  bool has_lost_threads();
  std::atomic<unsigned> forks_seen = 0;

  /// submit() waits from when the graph is full until it has room.
  bool is_full() const { return pending >= max_pending || edges / 64 >= max_pending; }
  /// This is at half of the limit, so that a submitter that had to wait can then add many tasks.
  bool has_room() const { return pending <= max_pending / 2 && edges / 32 <= max_pending; }

  /// The host first. Only the engine of commands adds to it, up to `most_places`.
  std::vector<std::unique_ptr<Place>> places;
  size_t most_places = 0;
  const size_t max_pending;

  std::mutex mutex;
  /// For the user's threads.
  std::condition_variable changed;
  size_t full_waits = 0, blocked_submits = 0;
  bool is_cancelling = false, is_stopping = false;

  std::vector<std::unique_ptr<Task>> all_tasks;
  std::vector<Task *> unused_tasks;
  /// One more, which the next submit takes without the lock.
  std::atomic<Task *> spare_task = nullptr;
  std::deque<Task *> listed;
  std::uint64_t submitted = 0, last_serial = 0, last_download = 0;
  size_t pending = 0, edges = 0;
  /// Those under way, by number.
  std::unordered_map<std::uint64_t, Region *> downloads;
  /// Of finished tasks, for a user's thread to destroy outside the lock.
  Functions finished_functions;

  Regions regions;
  /// Every kernel that does I/O counts as writing this, which keeps them in order.
  Region io;
  std::unordered_map<std::uint64_t, Work> works;
  History history;

  // For commands. They have no choice of place, so they share one Work that is never measured.
  Work unmeasured;
  /// Those in a device's queue, and the host's unfinished ones with its holds.
  size_t queued_commands = 0, host_commands = 0;
  /// The holds among those, with the threads that made them.
  std::vector<std::pair<const Task *, std::thread::id>> holds;
  /// Finished commands and forgotten arrays, for a user's thread to destroy outside the lock.
  std::vector<std::shared_ptr<void>> leftovers;
  std::uintptr_t last_address = 0;

  // Since the last full wait.
  std::shared_ptr<const TaskFailure> first_failure;
  bool has_unseen_failure = false;
  std::uint64_t failed = 0, cancelled = 0;
  std::set<Region *> poisoned;
};

} // namespace kernelbind::tasks

/// The user's reference to a region.
struct kb::detail::tracked_memory::hold {
  hold(std::shared_ptr<kernelbind::tasks::Engine> graph, const host_rows &rows, bool constant,
       std::shared_ptr<hold> whole);
  hold(const hold &) = delete;
  ~hold();

  std::shared_ptr<kernelbind::tasks::Engine> engine;
  kernelbind::tasks::Region *region;
  bool is_constant;
  /// For a root: its elements are const, so the memory may be mapped read-only.
  bool is_read_only = false;
  /// For a block: what was tracked.
  std::shared_ptr<hold> root;
  /// For a root: its latest blocks, so that they stay on the devices between two calls of block().
  std::deque<kernelbind::tasks::Region *> blocks;
};

namespace kernelbind::tasks {

// request.cpp. These run without the lock, and throw if the task is wrong.

using Description = kb::detail::task_base::description;
void describe_kernel(const Engine &engine, Task &task, const Description *description,
                     const kb_kernel &kernel, const kb_launch &how,
                     const kb::detail::task_argument *arguments);
void describe_function(const Engine &engine, Task &task, const Description *description,
                       std::span<const kb::detail::task_argument> arguments);
Region &region_of(const Engine &engine, const kb::detail::tracked_memory &data);

/// Adds the uses of the user's own OpenCL objects, which needs the lock.
void add_foreign_uses(Engine &engine, Task &task);

// order.cpp

Task &unused_task(Engine &engine);
/// Makes a task follow another, which may have finished. Call it before add_task().
void add_dependency(Engine &engine, TaskRef before, Task &task);
/// Makes a described task follow those that it conflicts with.
void add_task(Engine &engine, Task &task);
void mark_queued(Engine &engine, Task &task);
/// `failure` is the task's own. It may also inherit one from its inputs.
void finish(Engine &engine, Task &task, std::shared_ptr<const TaskFailure> failure = {});
std::shared_ptr<const TaskFailure> find_poisoned_input(Engine &engine, const Task &task);
/// The failure that cancels a task, if any. It is asked several times for each task.
inline std::shared_ptr<const TaskFailure> poisoned_input(Engine &engine, const Task &task) {
  return engine.poisoned.empty() ? nullptr : find_poisoned_input(engine, task);
}
void record_failure(Engine &engine, const std::shared_ptr<const TaskFailure> &failure);
void poison(Engine &engine, Region &region, std::shared_ptr<const TaskFailure> failure);
std::shared_ptr<const TaskFailure> failure_of(const Task &task, std::exception_ptr cause);
/// The status and the text of whatever was thrown.
kb::error describe_cause(const std::exception_ptr &cause);

// costs.cpp

Work &work_of(Engine &engine, const Task &task);

/// What a task would take at a place, beside waiting for its turn.
struct Cost {
  double run = 0, fetch = 0, write_back = 0, reconfigure = 0;

  double total() const { return run + fetch + write_back + reconfigure; }
};
Cost cost_of(const Engine &engine, const Task &task, const Place &place);
double run_seconds(const Task &task, const Place &place);
/// Until a place has done all that it has been given.
double backlog(const Place &place, double time);

// schedule.cpp

void list(Engine &engine, Task &task);
/// Places and admits all that can be.
void progress(Engine &engine);
/// Admits a command that has just been added, ahead of progress(). If it is then runnable, this
/// returns true, and the caller must enqueue it.
bool admit_for_caller(Engine &engine, Task &task);
/// Undoes its admission.
void leave_place(Task &task);
/// Sends an admitted task back to be placed, or to be cancelled.
void withdraw(Engine &engine, Task &task);
/// The same after its `last_error`: to run elsewhere, with more room, or to fail.
void recover(Engine &engine, Task &task);
/// Notes what a task took, before finish(). A negative `seconds` is not known.
void measure(Task &task, double seconds, double time);

// data.cpp

size_t bytes_of(const Task &task);
Copy &copy_on(const Engine &engine, Region &region, const Place &place);
/// Evicts to make room for the task's data, and pins it. False if that has to wait.
bool reserve_memory(Engine &engine, Place &place, Task &task);
/// Starts the copies that an admitted task lacks, or else makes it runnable.
void stage(Engine &engine, Task &task);
/// From here on, the task's place has the only good copy of what it writes.
void commit_writes(Engine &engine, Task &task);
void make_owner(Engine &engine, Region &region, Place &place);
void start_download(Engine &engine, Region &region);
/// The part of that which is left if the caller makes the copy.
void note_download(Engine &engine, Region &region);
void end_transfer(Engine &engine, Place &place, const Transfer &transfer, double seconds,
                  std::exception_ptr failure);
/// With the last reference, a region is written back and forgotten.
void release(Engine &engine, Region &region);
void drop_copy(Place &place, Region &region);

// host_worker.cpp and device_worker.cpp

void run_host_worker(Engine &engine);
void run_device_worker(Engine &engine, Place &place);
/// Whether this thread is one of the graph's own.
bool is_host_worker_of(const Engine &engine);
/// Shows a task in the trace, if that is on.
kb::trace_span trace(const Task &task);

} // namespace kernelbind::tasks
