#include "sycl/queue/state.hpp"

namespace sycl {
namespace detail {
namespace {

void wait_for_event(const event_state &state, bool throws) {
  if (!state.source)
    return;
  translating([&] {
    if (state.task)
      commands::wait(ticket_of(state));
    else
      state.source->native.wait();
  });
  if (const auto queue = state.source->queue.lock(); queue && (throws || !queue->on_errors))
    queue->throw_errors();
}

commands::times times_of(const event_state &state) {
  if (state.source && state.source->native) {
    const kb::event_times native = translating([&] { return state.source->native.times(); });
    return {native.queued, native.started, native.ended, {}};
  }
  if (!state.source || !state.source->timed)
    fail(errc::invalid,
         "an event has times only if its queue has property::queue::enable_profiling");
  wait_for_event(state, false);
  return *state.source->timed;
}

info::event_command_status status_of_event(const event_state &state) {
  using enum info::event_command_status;
  if (!state.source)
    return complete;
  const kb::event &given = state.source->native;
  const commands::progress_report report = state.task
                                               ? commands::poll(ticket_of(state))
                                               : commands::progress_report{given.done(), given};
  if (report.is_finished)
    return complete;
  return report.native && kb::detail::info<cl_int>(clGetEventInfo, report.native.handle(),
                                                   CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_RUNNING
             ? running
             : submitted;
}

} // namespace
} // namespace detail

void event::wait() const { detail::wait_for_event(state_, false); }

void event::wait_and_throw() const { detail::wait_for_event(state_, true); }

void event::wait(const std::vector<event> &events) {
  for (const event &each : events)
    each.wait();
}

void event::wait_and_throw(const std::vector<event> &events) {
  wait(events);
  for (const event &each : events)
    each.wait_and_throw();
}

info::event_command_status event::status() const {
  return detail::translating([&] { return detail::status_of_event(state_); });
}

std::uint64_t event::time_of(info::event_profiling::command_submit) const {
  return detail::times_of(state_).submitted;
}

std::uint64_t event::time_of(info::event_profiling::command_start) const {
  return detail::times_of(state_).started;
}

std::uint64_t event::time_of(info::event_profiling::command_end) const {
  return detail::times_of(state_).ended;
}

} // namespace sycl
