#include "core/launch/submit.hpp"

#include "core/device/hooks.hpp"

namespace kernelbind {

Submission::Submission(const Queue &queue, const Ordering &ordering)
    : queue_(queue.handle()), ordering_(ordering), traced_(trace::on()),
      needs_event_(ordering.event || ordering.blocking || ordering.keeps_event || traced_ ||
                   order::is_checked(queue)),
      began_(traced_ ? trace::begin_command() : 0),
      wait_(queue, event_list(ordering.wait, ordering.wait_count)),
      order_(order::begin_command(queue, {ordering.wait, ordering.wait_count})) {}

void Submission::record(trace::Command command) const {
  if (!traced_)
    return;
  command.queue = queue_;
  command.event = event_.get();
  command.wait = {ordering_.wait, ordering_.wait_count};
  command.began = began_;
  trace::record(command);
}

void Submission::finish() {
  if (ordering_.blocking) {
    // Intel's drivers call a command complete when one that it waited for has failed.
    cl_event event = event_.get();
    wait_for({&event, 1});
    wait_for({ordering_.wait, ordering_.wait_count});
    if (order_)
      order_->forget_finished();
    if (!ordering_.hides_bad_accesses)
      hooks.throw_bad_accesses(queue_, {ordering_.wait, ordering_.wait_count});
  }
  if (ordering_.event)
    *ordering_.event = event_.detach();
}

Ref<cl_event> enqueue_marker(const Queue &queue, cl_uint count, const cl_event *wait) {
  Ref<cl_event> marker;
  check(clEnqueueMarkerWithWaitList(queue.handle(), count, wait, marker.out()),
        "clEnqueueMarkerWithWaitList");
  return marker;
}

void submit_marker(const Queue &queue, const Ordering &ordering, std::string_view name) {
  submit(queue, ordering, {.name = name},
         [&](cl_uint count, const cl_event *wait, cl_event *event) {
           // Some drivers refuse a marker without an event, so there always is one.
           Ref<cl_event> marker = enqueue_marker(queue, count, wait);
           if (event)
             *event = marker.detach();
         });
}

void submit_nothing(const Queue &queue, const Ordering &ordering, std::string_view name) {
  if (ordering.wait_count != 0 || ordering.event || ordering.blocking)
    submit_marker(queue, ordering, name);
}

} // namespace kernelbind
