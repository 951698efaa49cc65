#include "command.hpp"

#include "polling.hpp"
#include "support/callbacks.hpp"
#include "support/info.hpp"
#include "support/ref.hpp"

#include <algorithm>

namespace kernelbind::mpi {
namespace {

cl_int status_of(const kb::event &event) {
  return event ? kernelbind::status_of(event.handle()) : CL_COMPLETE;
}

bool is_complete(const kb::event &event, const char *what) {
  const cl_int status = status_of(event);
  if (status < 0)
    fail(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, what, " failed with status ", status);
  return status == CL_COMPLETE;
}

/// Where a callback could deadlock, polling alone finds the end of the event.
void watch(const Place &place, cl_event event) {
  if (!place.driver.callbacks_block_queue)
    wake_pollers_after(event);
}

kb_transfer direct_transfer(cl_command_queue queue) {
  kb_transfer how{};
  how.queue = queue;
  how.route = KB_ROUTE_DIRECT;
  return how;
}

} // namespace

Ordering::Ordering(const kb_transfer &how, Workspace &of_group)
    : workspace(of_group), queue(kb::queue::borrow(queue_or_default(how.queue))),
      place(workspace.place_of(queue)), blocking(how.blocking != CL_FALSE) {
  allow_for_callbacks_of(place.driver);
  if (std::ranges::any_of(how.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_transfer.reserved must be zero: initialise the whole struct");
  for (cl_uint i = 0; i < how.wait_count; ++i) {
    if (!how.wait || !how.wait[i])
      fail(CL_INVALID_EVENT_WAIT_LIST, "event ", i, " of the ", how.wait_count,
           " to wait for is null");
    wait.push_back(kb::event::borrow(how.wait[i]));
    // Nothing else would start a command of another queue.
    const auto other = info<cl_command_queue>(how.wait[i], CL_EVENT_COMMAND_QUEUE);
    if (other && status_of(wait.back()) == CL_QUEUED)
      kb_flush(other);
    watch(place, how.wait[i]);
  }
}

bool Ordering::is_wait_over() const {
  bool over = true;
  for (const kb::event &event : wait)
    over &= is_complete(event, "a command that it waits for");
  return over;
}

void Command::enqueue(const Ordering &order, const kb::queue &queue,
                      std::span<const kb::event> after, const Enqueue &enqueue) {
  std::vector<cl_event> wait;
  for (const kb::event &event : after)
    wait.push_back(event.handle());
  cl_event made = nullptr;
  kb_transfer how = direct_transfer(queue.handle());
  how.wait = wait.data();
  how.wait_count = static_cast<cl_uint>(wait.size());
  how.event = &made;
  enqueue(how);
  event_ = kb::event::adopt(made);
  watch(order.place, made);
  kb_flush(queue.handle());
}

void Command::defer(Ordering &order, const kb::queue &queue, Enqueue enqueue) {
  deferred_ = std::move(enqueue);
  queue_ = queue.handle();
  order.deferred = this;
}

MaybeError Command::make() const {
  kb_transfer how = direct_transfer(queue_);
  how.blocking = CL_TRUE;
  MaybeError failure;
  attempt(failure, [&] { deferred_(how); });
  return failure;
}

void Command::finish(MaybeError failure) {
  deferred_ = nullptr;
  failure_ = std::move(failure);
}

bool Command::has_finished(const char *what) const {
  throw_if(failure_);
  return !deferred_ && is_complete(event_, what);
}

bool Command::is_idle() const { return status_of(event_) <= CL_COMPLETE; }

const kb::event &Gate::close(const Place &place) { return event_ = new_user_event(place); }

void Gate::open() noexcept {
  if (event_ && clSetUserEventStatus(event_.handle(), CL_COMPLETE) == CL_SUCCESS)
    event_ = {};
}

kb::event new_user_event(const Place &place) {
  return kb::event::adopt(
      create("clCreateUserEvent", clCreateUserEvent, place.context.handle()).detach());
}

} // namespace kernelbind::mpi
