// Sharing objects with OpenCL code.
#include "sycl/queue/state.hpp"

#include <sycl/interop.hpp>

namespace sycl {
namespace detail {
namespace {

template <class Handle>
Handle given_out(Handle handle) {
  return translating([&] { return kb::detail::retained(handle); });
}

void check_same_context(cl_context own, const context &given, const char *what) {
  if (own != internals::state(given)->native.handle())
    refuse(errc::invalid, "the OpenCL ", what, " is not of the context that was given with it");
}

} // namespace

cl_platform_id native_of(const platform &object) { return internals::state(object); }

cl_device_id native_of(const device &object) { return given_out(internals::state(object)); }

cl_context native_of(const context &object) {
  return given_out(internals::state(object)->native.handle());
}

cl_command_queue native_of(const queue &object) {
  queue_state &state = *internals::state(object);
  // Earlier commands may still be waiting for their copies.
  if (!state.is_shared)
    translating([&] { commands::settle(state.order); });
  state.share();
  return given_out(state.native->queue.handle());
}

std::vector<cl_event> native_of(const event &object) {
  const event_state &state = internals::state(object);
  const kb::event native = translating([&] {
    if (!state.task)
      return state.source ? state.source->native : kb::event();
    commands::wait_until_enqueued(ticket_of(state));
    kb::event found = commands::poll(ticket_of(state)).native;
    if (!found)
      object.wait();
    return found;
  });
  if (!native)
    return {};
  return {given_out(native.handle())};
}

std::vector<cl_mem> native_of(memory_state &memory) {
  return translating([&] {
    Site *site = memory.last_site;
    if (!site)
      site = &Site::of(default_context(device()), device());
    if (Site *none = nullptr; memory.home.compare_exchange_strong(none, site))
      memory.data.keep_on(site->own_commands, nullptr);
    memory.storage->is_written = true;
    return std::vector{kb::detail::retained(memory.visit_home(true))};
  });
}

context import_context(cl_context native, const async_handler &on_errors) {
  return translating([&] { return context_over(kb::context::borrow(native), on_errors); });
}

queue import_queue(cl_command_queue native, const context &in, const async_handler &on_errors) {
  if (!native)
    fail(errc::invalid, "make_queue was given a null queue");
  return translating([&] {
    const kb::queue given = kb::queue::borrow(native);
    check_same_context(given.context().handle(), in, "queue");
    const property::queue::in_order ordered;
    const property::queue::enable_profiling timed;
    const bool is_timed = given.has(kb::queue_options::profiling);
    const property_list properties =
        given.has(kb::queue_options::in_order)
            ? (is_timed ? property_list(ordered, timed) : property_list(ordered))
            : (is_timed ? property_list(timed) : property_list());
    Site &site = Site::of(in, internals::make<device>(given.device().handle()));
    auto state = queue_state::make(in, site, given, on_errors, properties);
    state->share();
    return internals::make<queue>(std::move(state), properties);
  });
}

event import_event(cl_event native) {
  if (!native)
    fail(errc::invalid, "make_event was given a null event");
  return internals::make<event>(event_state{std::make_shared<event_source>(
      event_source{{}, {}, translating([&] { return kb::event::borrow(native); })})});
}

memory_handle import_memory(cl_mem native, const context &in, const event &available,
                            size_t element_size, size_t &count) {
  return translating([&] {
    check_same_context(kb::detail::info<cl_context>(clGetMemObjectInfo, native, CL_MEM_CONTEXT), in,
                       "buffer");
    count = kb::detail::info<size_t>(clGetMemObjectInfo, native, CL_MEM_SIZE) / element_size;
    available.wait();
    memory_handle memory = make_memory(&count, 1, element_size, 128, nullptr, false, nullptr);
    Site &site = Site::of(in, in.get_devices().front());
    memory->data.keep_on(site.own_commands, native);
    memory->home = &site;
    memory->storage->is_written = true;
    return memory;
  });
}

} // namespace detail

void handler::set_native_task(std::function<void(const interop_handle &)> function) {
  std::vector<std::pair<const detail::memory_state *, size_t>> buffers;
  for (const detail::command_group::Buffer &each : group_->buffers)
    buffers.emplace_back(each.memory.get(), each.use);
  group_->set_action([function = std::move(function),
                      buffers](const detail::device_command &command, detail::Steps &steps) {
    // The function may take its data to be ready, on any queue.
    steps.mark();
    cl_event ready = steps.last();
    kb::detail::check_opencl(clWaitForEvents(1, &ready), "wait for a host task's predecessors");
    interop_handle native;
    native.queue_ = command.native->queue.handle();
    native.device_ = command.native->site.native_device.handle();
    native.context_ = command.native->site.native_context.handle();
    for (const auto &[memory, use] : buffers)
      native.buffers_.emplace_back(memory, command.uses[use].memory);
    function(native);
    steps.mark();
  });
  group_->command->is_kept = true;
  // It may launch checked kernels.
  group_->command->is_checked = true;
}

cl_mem interop_handle::find(const detail::memory_state *memory) const {
  for (const auto &[known, native] : buffers_)
    if (known == memory)
      return native;
  detail::fail(errc::invalid, "the host task's command group does not require that accessor");
}

} // namespace sycl
