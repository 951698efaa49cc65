// The one way in which a command reaches a queue.
#pragma once

#include "core/device/context.hpp"
#include "core/device/events.hpp"
#include "core/order/command.hpp"
#include "core/trace/trace.hpp"

namespace kernelbind {

/// How the caller wants a command ordered. Public functions set `*event` to null before anything
/// can fail.
struct Ordering {
  const cl_event *wait = nullptr;
  cl_uint wait_count = 0;
  cl_event *event = nullptr;
  bool blocking = false;
  bool keeps_event = false; ///< for Submission::made_event()
  /// Leaves the bad accesses of checked kernels to the next wait, as a destructor may be the
  /// caller.
  bool hides_bad_accesses = false;
};

inline Ordering ordering_of(const kb_launch &how, bool keeps_event = false) {
  return {how.wait, how.wait_count, how.event, how.blocking != CL_FALSE, keeps_event};
}

/// The steps of submit(), for a caller that does something between them.
class Submission {
public:
  Submission(const Queue &queue, const Ordering &ordering);

  /// The last three arguments of a clEnqueue function.
  cl_uint wait_count() const { return wait_.size(); }
  const cl_event *wait() const { return wait_.data(); }
  cl_event *event() { return needs_event_ ? event_.out() : nullptr; }

  /// After the enqueue, if anyone needed one.
  cl_event made_event() const { return event_.get(); }

  /// Null without KERNELBIND_DEBUG. Tell it of the command's memory before the enqueue.
  order::Command *order() const { return order_.get(); }

  /// Call straight after the enqueue.
  void note_order() const {
    if (order_) [[unlikely]]
      order_->note(event_.get());
  }

  bool is_traced() const { return traced_; }

  /// Call straight after the enqueue. The queue, events and time are filled in here.
  void record(trace::Command command) const;

  /// Waits if the command is blocking, and hands out its event.
  void finish();

private:
  cl_command_queue queue_;
  Ordering ordering_;
  bool traced_;
  bool needs_event_;
  trace::Time began_;
  WaitList wait_;
  Ref<cl_event> event_;
  std::unique_ptr<order::Command> order_;
};

/// Calls `enqueue(wait_count, wait, event)`, which enqueues without blocking and throws on failure.
/// `event` is null when nobody needs one. Events of other contexts are bridged, the command is
/// traced, and a blocking command's failure is thrown. `queue` comes from find_queue(), which
/// resolves null and is what lets exit wait for the command.
void submit(const Queue &queue, const Ordering &ordering, const trace::Command &command,
            auto &&enqueue) {
  Submission submission(queue, ordering);
  enqueue(submission.wait_count(), submission.wait(), submission.event());
  submission.note_order();
  submission.record(command);
  submission.finish();
}

/// Enqueues a marker that is not traced. `wait` must be of the queue's context.
Ref<cl_event> enqueue_marker(const Queue &queue, cl_uint count, const cl_event *wait);

/// submit() for a marker, which the trace calls `name`.
void submit_marker(const Queue &queue, const Ordering &ordering, std::string_view name);

/// For a command with nothing to do: honours the wait list, the event and blocking.
void submit_nothing(const Queue &queue, const Ordering &ordering, std::string_view name);

} // namespace kernelbind
