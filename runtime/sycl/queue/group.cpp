// Describing a command group, and submitting it.
#include "sycl/queue/state.hpp"

#include <algorithm>

namespace sycl {
namespace detail {
namespace {

bool overlaps_in_part(const memory_state &a, const memory_state &b) {
  return a.overlaps(b) && a.data.handle() != b.data.handle();
}

std::unique_ptr<HostCommand> host_command(std::function<void()> function) {
  auto made = std::make_unique<HostCommand>();
  made->is_for_host = true;
  made->function = std::move(function);
  return made;
}

} // namespace

size_t command_group::add_use(const commands::use &added) {
  std::vector<commands::use> &uses = command->uses;
  const auto same = std::ranges::find(uses, added.region, &commands::use::region);
  if (same == uses.end()) {
    uses.push_back(added);
    return uses.size() - 1;
  }
  same->writes |= added.writes;
  same->discards &= added.discards;
  return static_cast<size_t>(same - uses.begin());
}

void command_group::add_buffer(const requirement &needed) {
  if (!needed.memory)
    fail(errc::invalid, "a command group cannot require an accessor that has no buffer");
  memory_state &memory = *needed.memory;
  // Each would have its own memory on the device, and miss the other's writes.
  for (const Buffer &other : buffers)
    if ((needed.writes || other.needed.writes) && overlaps_in_part(memory, *other.memory))
      fail(errc::invalid, "a command group has accessors of a sub-buffer and of another buffer "
                          "that overlaps it, and one of them writes");
  buffers.push_back(
      {memory.shared_from_this(), needed, add_use(memory.use(needed.writes, needed.discards))});
}

std::optional<size_t> command_group::find_buffer(const memory_state *memory) const {
  for (const Buffer &each : buffers)
    if (each.needed.memory == memory)
      return each.use;
  return std::nullopt;
}

void command_group::add_moved(Allocation &allocation, bool is_written) {
  if (allocation.movement == Allocation::Movement::none)
    return;
  auto &moved = command->moved;
  if (const auto same = std::ranges::find(moved, &allocation, &device_command::Moved::allocation);
      same != moved.end()) {
    same->is_written |= is_written;
    return;
  }
  moved.push_back({&allocation, is_written});
  command->reads_host |= allocation.movement == Allocation::Movement::eager && !allocation.is_svm;
  add_use({allocation.order->handle(), true, false});
}

void command_group::begin_command(bool is_kernel) {
  if (std::exchange(has_command_, true) && (!is_kernel || command->launches.empty()))
    fail(errc::invalid, "a command group can have only one kernel, copy, fill or host task");
}

void command_group::set_action(std::function<void(const device_command &, Steps &)> action) {
  begin_command();
  command->action = std::move(action);
}

void command_group::set_host_function(std::function<void()> function) {
  begin_command();
  host_function_ = std::move(function);
}

/// Makes a host task wait for what the program has put in the OpenCL queue, and see its results.
void command_group::follow_native_commands(HostCommand &task) {
  std::unique_ptr<commands::command> marker = std::make_unique<device_command>(queue.native);
  for (const Buffer &each : buffers)
    if (each.memory->home == &queue.site &&
        std::ranges::count(marker->uses, each.memory->data.handle(), &commands::use::region) == 0)
      marker->uses.push_back(each.memory->use(true));
  task.after.push_back(queue.order.submit(marker));
}

commands::ticket command_group::submit_for_host(std::shared_ptr<commands::times> timed) {
  std::unique_ptr<HostCommand> task = host_command(std::move(host_function_));
  task->uses = command->uses;
  task->after = command->after;
  task->wait = command->wait;
  task->timed = std::move(timed);
  for (const Buffer &each : buffers) {
    each.memory->has_host_tasks = true;
    task->buffers.push_back(each.needed);
    task->buffers.back().discards = task->uses[each.use].discards;
  }
  if (queue.is_shared)
    follow_native_commands(*task);
  std::unique_ptr<commands::command> next = std::move(task);
  return queue.order.submit(next);
}

commands::ticket command_group::submit_for_device(std::shared_ptr<commands::times> timed) {
  command->timed = std::move(timed);
  const bool runs_host_code = command->is_kept;
  std::unique_ptr<commands::command> next = std::move(command);
  const commands::ticket made = queue.order.submit(next);
  command.reset(static_cast<device_command *>(next.release()));
  // The program's own next command must come after this one.
  if (!command && !runs_host_code && queue.is_shared)
    commands::wait_until_enqueued(made);
  if (kept_memory) {
    next = host_command([kept = std::move(kept_memory)] {});
    next->after.push_back(made);
    queue.site.own_commands.submit(next);
  }
  return made;
}

event command_group::submit() {
  for (const auto &[allocation, name] : pointed_to)
    if (allocation.expired())
      refuse(errc::kernel_argument, "what a kernel's '", name,
             "' points to was freed before the kernel was submitted: if that is a container, "
             "capture its data() instead");
  for (const Buffer &each : buffers) {
    if (each.needed.is_for_host_task && !host_function_)
      fail(errc::invalid, "an accessor for target::host_task is only for a host task that takes no "
                          "interop_handle");
    each.memory->last_site.store(&queue.site, std::memory_order_relaxed);
    if (each.needed.writes)
      each.memory->storage->is_written.store(true, std::memory_order_relaxed);
  }
  std::shared_ptr<event_source> source = queue.source;
  if (queue.has_profiling) {
    source = std::make_shared<event_source>(*source);
    source->timed = std::make_shared<commands::times>();
  }
  const commands::ticket made =
      host_function_ ? submit_for_host(source->timed) : submit_for_device(source->timed);
  return internals::make<event>(event_state{std::move(source), made.task, made.serial});
}

void command_group::clear() {
  if (command)
    command->clear();
  host_function_ = nullptr;
  kept_memory.reset();
  has_command_ = false;
  buffers.clear();
  locals.clear();
  pointed_to.clear();
}

void require(handler &group, const requirement &needed) { group.group_->add_buffer(needed); }

} // namespace detail

handler::handler(const queue &on) {
  detail::queue_state &state = *detail::internals::state(on);
  std::unique_ptr<detail::command_group> group(state.spare_group.exchange(nullptr));
  if (!group)
    group = std::make_unique<detail::command_group>(state);
  if (!group->command)
    group->command = std::make_unique<detail::device_command>(state.native);
  group_ = group.release();
}

handler::~handler() {
  group_->clear();
  delete group_->queue.spare_group.exchange(group_);
}

event handler::submit() {
  return detail::translating([&] { return group_->submit(); });
}

const detail::device_limits &handler::limits() const { return group_->queue.site.limits; }

void handler::depends_on(detail::event_list events) {
  for (const event &each : events) {
    const detail::event_state &state = detail::internals::state(each);
    if (state.task)
      group_->command->after.push_back(detail::ticket_of(state));
    else if (state.source)
      group_->command->wait.push_back(state.source->native);
  }
}

void handler::set_host_task(std::function<void()> function) {
  group_->set_host_function(std::move(function));
}

} // namespace sycl
