// Where tasks run: the host's threads, or a device.
#pragma once

#include "support/drivers.hpp"
#include "tasks/graph/estimates.hpp"
#include "tasks/graph/signal.hpp"
#include "tasks/graph/task.hpp"

#include <kernelbind/graph.hpp>

#include <deque>
#include <thread>

namespace kernelbind::tasks {

struct Transfer {
  Region *region;
  /// The task that an upload is for. Null for a download.
  Task *requester;
};

/// Identifies the image that an FPGA must have loaded to run a kernel. Zero is none.
using Configuration = std::uintptr_t;
Configuration configuration_of(const Implementation &implementation);

/// A queue that commands are given for.
struct Lane {
  Place &place;
  kb::queue native;
  bool is_in_order;

  /// From the oldest unfinished one, in the order of submit.
  std::deque<TaskRef> submitted{};
  /// Those in `native`.
  std::deque<Task *> queued{};
  std::vector<std::shared_ptr<const TaskFailure>> failures{};
  std::uint64_t submits = 0;
  /// It has only the engine's commands, and none is checked. A blocking read in any other might
  /// wait for more than its data, or take a checked kernel's report for a failure of its own.
  bool is_plain = true;
  /// Its user has gone, and it goes with its last command.
  bool is_closed = false;
};

struct Place {
  /// The host.
  explicit Place(size_t thread_count);
  Place(size_t position, const kb::graph_device &given, size_t default_budget,
        kb::queue_options options = kb::queue_options::profiling);

  bool is_host() const { return index == 0; }
  Places bit() const { return Places{1} << index; }
  bool matches(const kb::device_choice &choice) const;

  /// How many such launches it can run side by side.
  size_t instances(const Implementation *implementation) const;

  /// The region's copy here, which must be pinned. It gets its buffer if it has none.
  const Copy &buffer_for(Region &region) const;

  /// Otherwise its thread only polls.
  bool takes_callbacks() const {
    return !driver.callbacks_are_unsafe && !driver.callbacks_block_queue;
  }

  /// Holds `driver_mutex`, if there is one.
  std::unique_lock<std::recursive_mutex> lock_driver() const {
    return driver_mutex ? std::unique_lock(*driver_mutex)
                        : std::unique_lock<std::recursive_mutex>();
  }

  // These never change.
  size_t index = 0;
  std::string name = "the host", kind = "host", platform_name;
  /// Its index in kb::devices().
  size_t number = SIZE_MAX;
  kb::device device;
  kb::context context;
  /// The first queue for kernels, then those for copies.
  kb::queue queue, upload_queue, download_queue;
  size_t compute_units = 0, fixed_instances = 0;
  size_t budget = SIZE_MAX, largest_buffer = SIZE_MAX;
  bool reconfigures = false, measures_reconfiguration = false;
  Driver driver;
  /// For a driver that takes one thread at a time, if the user's threads call it too.
  std::recursive_mutex *driver_mutex = nullptr;
  mutable std::mutex making_buffer;

  // The plan: tasks that are assigned to it. It admits a few at a time, which can no longer move.
  std::deque<Task *> planned;
  size_t movable = 0, admitted = 0;
  double planned_load = 0, admitted_load = 0;
  /// When a task last finished, or the first was admitted.
  double last_advance = 0;
  Configuration last_planned = 0;

  Link up, down;
  Average reconfiguration;
  std::map<const kb_kernel *, size_t> kernel_instances;

  // Its memory. `room` falls below the budget when the driver runs out.
  size_t room = SIZE_MAX, used = 0;
  /// The resident regions, the longest unused first.
  std::list<Region *> recency;
  /// The serial of the task that is waiting for room, and the last download that will make it.
  std::uint64_t evicting_for = 0, eviction = 0;

  // For its threads.
  std::deque<Task *> runnable;
  std::vector<Transfer> transfers;
  std::vector<cl_mem> garbage;
  std::vector<std::thread> threads;
  /// The threads that must be woken for new work.
  std::vector<Signal *> sleepers;
  /// The host's threads that are in a task, and those that are about to look for one.
  size_t running = 0, seeking = 0;
  /// Those in a brief task, and whether a sleeper wakes now and then, in case one of them is stuck.
  size_t running_briefly = 0;
  bool has_watcher = false;

  /// The queues of commands, and whether its thread is looking out for their ends.
  std::vector<std::unique_ptr<Lane>> lanes;
  bool is_watching = false;

  kb::graph_statistics statistics;

  /// Whether the task takes the host less time than two threads lose in contending for the lock.
  bool is_brief(const Task &task) const {
    const Average &seconds = task.work->timings[index].seconds;
    return is_host() && seconds.is_measured() && seconds.value() < 2e-6;
  }

  void wake_for(const Task &task) {
    if (!has_watcher || sleepers.size() == threads.size() || running > running_briefly ||
        !is_brief(task))
      wake_one();
  }

  void wake_one() {
    if (sleepers.empty() || seeking > 0)
      return;
    sleepers.back()->raise();
    sleepers.pop_back();
  }
};

} // namespace kernelbind::tasks
