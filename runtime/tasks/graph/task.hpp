// One submitted task.
#pragma once

#include "support/parameter_kinds.hpp"
#include "tasks/common.hpp"
#include "tasks/graph/region.hpp"

#include <kernelbind/task.hpp>

#include <exception>

struct kb::detail::task_base::description {
  struct Alternative {
    const kb_kernel *kernel;
    device_choice devices;
    launch_rule rule;
  };

  std::string name;
  bool is_pinned = false;
  /// The host if there is no choice.
  std::vector<device_choice> pin;
  std::vector<Alternative> alternatives;
  std::shared_ptr<host_function> function;
};

namespace kernelbind::tasks {

struct Work;

/// A set of places, by index.
using Places = std::uint64_t;
constexpr Places the_host = 1;

struct TaskFailure {
  std::uint64_t task_number;
  std::string task_name;
  std::string place_name;
  std::exception_ptr cause;
  /// No task failed, but a result could not be brought back.
  bool is_copy = false;
};

/// All that a task does to one region.
struct Use {
  static constexpr cl_uint no_parameter = UINT32_MAX;

  Region *region = nullptr;
  cl_uint access = KB_ACCESS_NONE;
  bool discards = false;
  /// The first parameter that names it.
  cl_uint parameter = 0;

  /// Set while it is in the region's list of readers.
  Task *reader = nullptr;
  Use *previous = nullptr, *next = nullptr;

  bool writes() const { return access & KB_ACCESS_WRITE; }
  bool needs_contents() const { return access != KB_ACCESS_NONE && !discards; }
};

struct Argument {
  /// For tracked data.
  Region *region = nullptr;
  kb::detail::host_rows rows;
  /// For all else: where it is in the task's values.
  size_t offset = 0;
  std::uint64_t identity = 0;
};

/// A kernel that can do the task.
struct Implementation {
  const kb_kernel *kernel;
  Places places;
  kb_range global, local, offset;
  uintptr_t flags;
  HeldOptions options;
  /// Of the options' text, or zero if there are none.
  size_t options_hash;
  /// Its module's build options when it was submitted.
  const char *module_options;
};

enum class Stage {
  waiting,  ///< For other tasks.
  listed,   ///< To be placed.
  planned,  ///< In a place's plan, from where it can still move.
  staging,  ///< Admitted, with its data on the way.
  runnable, ///< With the place's thread.
  queued,   ///< In a device's queue.
  finished
};

/// A wait() for one piece of data is an empty task on the host, which reports here.
struct Outcome {
  bool is_known = false;
  /// Unless it fails, the task stays unfinished until the waiter finishes it.
  bool holds = false;
  std::shared_ptr<const TaskFailure> failure;
};

/// The members that start afresh with each task.
struct TaskState {
  /// Its position among the user's tasks, and among all, which include joins and waits.
  std::uint64_t number = 0, serial = 0;
  Stage stage = Stage::waiting;
  /// Where it can run, less where it has been refused.
  Places places = 0;
  Work *work = nullptr;
  Outcome *outcome = nullptr;
  bool does_io = false;
  /// An empty task between two sets of tasks, which saves an edge for each pair of them.
  bool is_join = false;
  /// A user's thread waits for it to be queued or to finish.
  bool is_awaited = false;

  /// For a command.
  Lane *given_lane = nullptr;
  bool is_checked = false, has_callback = false;
  /// Its submitter will enqueue it, if it is runnable at once.
  bool is_claimed = false;

  /// Its unfinished predecessors, and those of them that it cannot be queued behind.
  unsigned blockers = 0, unqueued_blockers = 0;
  /// A chained task is queued on a device behind its unfinished predecessors. This one will not be.
  bool has_declined_chain = false;

  Place *place = nullptr;
  /// The estimates with which it was planned: its own time, and its share of the place's.
  double seconds = 0, load = 0;
  unsigned moves = 0;
  bool is_movable = false;

  /// Set by the thread that enqueues it.
  cl_event event = nullptr;
  size_t lane = 0;
};

/// Tasks are used again rather than freed, so that a submit need not allocate.
struct Task : TaskState {
  struct Successor {
    Task *task;
    bool can_chain;
  };

  /// A buffer, image or pipe of the user's, as opposed to tracked data.
  struct MemoryObject {
    kb::detail::object<cl_mem> given;
    cl_mem root;
    size_t parameter;
    cl_uint access;
  };

  std::string given_name;
  /// The first is the submitted kernel.
  std::vector<Implementation> implementations;
  std::shared_ptr<kb::detail::host_function> function;
  std::vector<Argument> arguments;
  std::vector<unsigned char> values;
  std::vector<MemoryObject> memory_objects;
  std::vector<OtherObject> other_objects;

  /// A command has these instead of the members above.
  std::unique_ptr<kb::detail::commands::command> command;
  std::shared_ptr<kb::detail::commands::times> timed;

  std::vector<Use> uses;
  std::vector<Successor> successors;
  std::vector<TaskRef> predecessors;
  /// Why a copy or launch for it has just failed, and the first such failure.
  std::exception_ptr last_error;
  std::shared_ptr<const TaskFailure> refusal;

  const char *name() const {
    if (!given_name.empty())
      return given_name.c_str();
    return implementations.empty() ? "host task" : implementations.front().kernel->wrapper_name;
  }

  /// Null for the host.
  const Implementation *implementation_on(size_t place_index) const {
    for (const Implementation &each : implementations)
      if (each.places >> place_index & 1)
        return &each;
    return nullptr;
  }

  void clear() {
    if (given_lane) {
      timed.reset();
    } else {
      given_name.clear();
      implementations.clear();
      function.reset();
      arguments.clear();
      values.clear();
      memory_objects.clear();
      other_objects.clear();
    }
    static_cast<TaskState &>(*this) = {};
    stage = Stage::finished;
    uses.clear();
    clear_edges(successors);
    clear_edges(predecessors);
    last_error = nullptr;
    refusal.reset();
  }

private:
  /// Frees large lists, or in time each reused task would hold as much memory as the largest.
  template <class Edge>
  static void clear_edges(std::vector<Edge> &edges) {
    if (edges.capacity() > 32)
      edges = std::vector<Edge>();
    edges.clear();
  }
};

inline bool TaskRef::is_unfinished() const { return task->serial == serial; }

} // namespace kernelbind::tasks
