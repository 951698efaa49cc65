// Queues, their waits, and their asynchronous errors.
#include "sycl/queue/state.hpp"

namespace sycl {
namespace detail {
namespace {

std::shared_ptr<queue_state> new_queue(const context &in, const device &on,
                                       const async_handler &on_errors,
                                       const property_list &properties) {
  Site &site = Site::of(in, on);
  auto driver = site.lock_driver();
  // The engine sends each command when it is ready, so the driver's queue can be in order.
  kb::queue native(site.native_context, site.native_device,
                   properties.has_property<property::queue::enable_profiling>()
                       ? kb::queue_options::profiling
                       : kb::queue_options::in_order);
  driver = {};
  return queue_state::make(in, site, std::move(native), on_errors, properties);
}

/// Returns the failure of a command that the program has put in the OpenCL queue itself.
std::exception_ptr finish_all(const queue_state &state) {
  translating([&] { state.order.wait(); });
  try {
    if (state.is_shared) {
      const auto driver = state.site.lock_driver();
      state.native->queue.finish();
    }
    return nullptr;
  } catch (const kb::error &) {
    return std::current_exception();
  }
}

} // namespace

queue_state::queue_state(context in, Site &where, kb::queue given, async_handler handler_given,
                         const property_list &properties)
    : its_context(std::move(in)), site(where),
      native(std::make_shared<NativeQueue>(where, std::move(given))),
      order(native->queue, properties.has_property<property::queue::in_order>()),
      on_errors(handler_given ? std::move(handler_given)
                              : internals::state(its_context)->on_errors),
      has_profiling(properties.has_property<property::queue::enable_profiling>()) {}

queue_state::~queue_state() {
  delete spare_group.load();
  try {
    commands::settle(order);
    throw_errors();
  } catch (...) {
    print_error("a queue's handler threw as the queue was destroyed", std::current_exception());
  }
  if (is_shared && !commands::is_ending())
    site.remove_shared_queue(native->queue.handle());
}

std::shared_ptr<queue_state> queue_state::make(const context &in, Site &where, kb::queue given,
                                               const async_handler &on_errors,
                                               const property_list &properties) {
  auto made = std::make_shared<queue_state>(in, where, std::move(given), on_errors, properties);
  made->source = std::make_shared<event_source>(event_source{made, {}, {}});
  return made;
}

void queue_state::share() {
  order.share();
  if (!is_shared.exchange(true))
    site.add_shared_queue(native->queue.handle());
}

void queue_state::throw_errors(std::exception_ptr more) const {
  std::vector<std::exception_ptr> errors = order.take_failures();
  if (more)
    errors.push_back(std::move(more));
  if (errors.empty())
    return;
  for (std::exception_ptr &error : errors)
    error = translated(error);
  if (on_errors)
    return on_errors(internals::make<exception_list>(std::move(errors)));
  for (const std::exception_ptr &error : errors)
    print_error("a command failed, and its queue has no handler", error);
  std::terminate();
}

} // namespace detail

queue::queue(const detail::chosen_device &on, const async_handler &on_errors,
             const property_list &properties)
    : queue(detail::translating([&] { return detail::default_context(on.value); }), on, on_errors,
            properties) {}

queue::queue(const context &in, const detail::chosen_device &on, const async_handler &on_errors,
             const property_list &properties)
    : with_properties(properties), state_(detail::translating([&] {
        return detail::new_queue(in, on.value, on_errors, properties);
      })) {}

context queue::get_context() const { return state_->its_context; }

device queue::get_device() const {
  return detail::internals::make<device>(state_->site.native_device.handle());
}

void queue::wait() {
  // No later call could tell of such a failure.
  if (const std::exception_ptr failure = detail::finish_all(*state_))
    std::rethrow_exception(detail::translated(failure));
  if (!state_->on_errors)
    state_->throw_errors();
}

void queue::wait_and_throw() { state_->throw_errors(detail::finish_all(*state_)); }

void queue::throw_asynchronous() { state_->throw_errors(); }

event queue::memcpy(void *to, const void *from, size_t bytes, detail::event_list after) {
  return submit_after(after, [&](handler &group) { group.memcpy(to, from, bytes); });
}

event queue::memset(void *to, int value, size_t bytes, detail::event_list after) {
  return submit_after(after, [&](handler &group) { group.memset(to, value, bytes); });
}

event queue::prefetch(const void *data, size_t bytes, detail::event_list after) {
  return submit_after(after, [&](handler &group) { group.prefetch(data, bytes); });
}

event queue::mem_advise(const void *data, size_t bytes, int advice, detail::event_list after) {
  return submit_after(after, [&](handler &group) { group.mem_advise(data, bytes, advice); });
}

} // namespace sycl
