// One trace, from its start to its end.
//
// A command is held with its event until it has finished, and is then drawn and counted along with
// others. No driver is called under the session's lock, as a driver's callback may launch.
#pragma once

#include "core/device/context.hpp"
#include "core/trace/summary.hpp"
#include "core/trace/timeline.hpp"
#include "core/trace/timing.hpp"

#include <deque>
#include <list>
#include <unordered_map>

namespace kernelbind::trace {

struct ThreadRow {
  Row row;
  /// The spans that may still end up nested in the first lane, outermost first.
  std::vector<const void *> open = {};
};

struct QueueRow {
  Row row;
  /// Tells this queue from a later one with the same handle.
  std::weak_ptr<Queue> queue;
  cl_context context;
  cl_device_id device;
  cl_command_queue_properties properties;
  Time last_end = 0;

  bool is_in_order() const { return !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }
};

struct OpenSpan {
  Slice slice;
  ThreadRow *thread = nullptr;
  std::shared_ptr<QueueRow> queue = {};
};

class Session {
public:
  explicit Session(const std::optional<std::string> &path) : timeline_(path) {}

  /// `enqueue` is the host's time in the call. Its start is zero if the runtime did not make it.
  void record(const Command &command, Interval enqueue, std::shared_ptr<const HostWork> work);

  /// The span must stay where it is until it ends.
  void begin(OpenSpan &span, cl_command_queue queue);
  void end(OpenSpan &span);

  void name_queue(cl_command_queue queue, std::string_view name);

  /// Draws, counts and writes all that has finished.
  void collect();
  /// Lets go of the events of a context, or of all if it is null.
  void release(cl_context context);
  /// Ends the file, without calling a driver.
  void close();
  /// Whether a thread holds the lock that close() needs.
  bool is_busy() { return !std::unique_lock(mutex_, std::try_to_lock); }

  /// Throws if a part of the file could not be written.
  void check();
  std::vector<kb_trace_total> totals();

private:
  /// What is kept of a command for the commands that wait for it.
  struct Node {
    std::uint64_t id;
    std::optional<Anchor> anchor = {};
    Time end = 0;
  };

  struct Held {
    Ref<cl_event> event;
    cl_context context = nullptr;
  };

  /// A command, or a span in a queue's row, that has yet to be drawn.
  struct Pending {
    Slice slice;
    std::shared_ptr<QueueRow> queue;
    Held held = {};
    std::shared_ptr<Node> node = {};
    std::vector<std::shared_ptr<Node>> after = {};
    kb_trace_total *total = nullptr;
    std::size_t bytes = 0;
    Interval enqueue = {};
    std::unique_ptr<Observer> observer = {};
    std::shared_ptr<const HostWork> work = {};
    cl_int status = CL_COMPLETE;
    std::optional<Profile> profile = {};
    enum { untimed, measured, estimated } timing = untimed;
  };

  ThreadRow &thread_row();
  std::shared_ptr<QueueRow> queue_row(cl_command_queue handle);
  void link(Pending &pending, std::span<const cl_event> wait);
  bool is_due(Time time) const;
  void collect_locked();
  static bool poll(Pending &pending);
  void measure(Pending &pending);
  static void cap_estimates(std::list<Pending> &finished);
  static void sort_by_end(std::list<Pending> &finished);
  static void order_and_count(Pending &pending);
  void draw(const Pending &pending);
  void draw_unfinished(Pending &pending);

  /// Held throughout a collection, and taken before `mutex_`.
  std::mutex collecting_;
  std::mutex mutex_;
  Timeline timeline_;
  Summary summary_;
  bool closed_ = false;

  std::unordered_map<std::uint64_t, ThreadRow> threads_;
  std::unordered_map<cl_command_queue, std::shared_ptr<QueueRow>> queues_;
  std::unordered_map<cl_device_id, DeviceClock> clocks_;
  std::uint64_t queue_count_ = 0, command_count_ = 0;

  std::list<Pending> pending_;
  std::size_t left_pending_ = 0;
  Time last_collection_ = now();
  /// The latest finished commands. While an event is held, no other can have its handle.
  std::deque<Held> recent_;
  std::unordered_map<cl_event, std::shared_ptr<Node>> nodes_;
};

} // namespace kernelbind::trace
