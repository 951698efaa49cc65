#include "sycl/queue/commands.hpp"

#include "support/immortal.hpp"
#include "sycl/memory/state.hpp"

#include <algorithm>

namespace sycl::detail {

NativeQueue::NativeQueue(Site &where, kb::queue given)
    : site(where), queue(std::move(given)),
      is_out_of_order(queue.has(kb::queue_options::out_of_order)) {}

NativeQueue::~NativeQueue() {
  if (commands::is_ending()) {
    using Unreleased = std::vector<std::pair<kb::queue, std::vector<Scratch>>>;
    kernelbind::Locked<Unreleased>()->emplace_back(std::move(queue), std::move(scratch));
    return;
  }
  const auto driver = site.lock_driver();
  scratch.clear();
  queue = {};
}

void device_command::add_launch(Steps &steps, Launch &launch) {
  resolved_.clear();
  for (const Argument &each :
       std::span(arguments).subspan(launch.first_argument, launch.kernel->parameter_count)) {
    if (each.source == Argument::Source::uses) {
      resolved_.push_back({&uses[each.index].memory, uses[each.index].identity});
    } else if (each.source == Argument::Source::scratch) {
      resolved_.push_back(
          {&scratch_handles_[each.index], native->scratch[each.index].buffer.identity()});
    } else {
      resolved_.push_back({&values[each.index], each.identity});
    }
  }
  kb_launch &how = launch.how;
  if (!indirect.empty()) {
    how.indirect = indirect.data();
    how.indirect_count = static_cast<cl_uint>(indirect.size());
  }
  steps.add(how, [&](const kb_launch *filled) {
    return kb_enqueue(launch.kernel, filled, resolved_.data());
  });
}

void device_command::add_steps(Steps &steps) {
  for (Launch &launch : launches)
    add_launch(steps, launch);
  if (action)
    action(*this, steps);
  if (!steps.last())
    steps.mark();
}

void device_command::find_scratch() {
  scratch_handles_.clear();
  native->scratch.resize(std::max(native->scratch.size(), scratch_sizes.size()));
  for (size_t index = 0; index < scratch_sizes.size(); ++index) {
    NativeQueue::Scratch &kept = native->scratch[index];
    if (!kept.buffer || kept.bytes < scratch_sizes[index]) {
      cl_mem made = nullptr;
      kb::detail::check(kb_create_buffer(native->queue.handle(), CL_MEM_READ_WRITE,
                                         scratch_sizes[index], nullptr, &made));
      kept = {kb::detail::identified<cl_mem>(made), scratch_sizes[index]};
    }
    scratch_handles_.push_back(kept.buffer.handle());
  }
}

void device_command::add_steps_with_memory(Steps &steps) {
  std::unique_lock scratch_lock(native->scratch_mutex, std::defer_lock);
  if (!scratch_sizes.empty()) {
    scratch_lock.lock();
    find_scratch();
  }
  std::unique_lock movement_lock(Allocation::movement_mutex(), std::defer_lock);
  if (std::ranges::any_of(moved, [](const Moved &each) {
        return each.allocation->movement == Allocation::Movement::lazy;
      }))
    movement_lock.lock();

  // What has been lent goes back to the host even if a launch is refused.
  size_t lent = 0;
  std::exception_ptr failure;
  try {
    for (; lent < moved.size(); ++lent)
      moved[lent].allocation->lend(steps);
    add_steps(steps);
  } catch (...) {
    failure = std::current_exception();
  }
  for (const Moved &each : std::span(moved).first(lent))
    each.allocation->take_back(steps, each.is_written);
  if (failure)
    std::rethrow_exception(failure);
}

cl_event device_command::enqueue() {
  Steps steps(native->queue.handle(), native->is_out_of_order, *this);
  try {
    if (moved.empty() && scratch_sizes.empty())
      add_steps(steps);
    else
      add_steps_with_memory(steps);
  } catch (...) {
    cl_event last = steps.last();
    if (!last)
      throw;
    // It must not be left half done in the queue, nor be tried again as a kb::error might be.
    clWaitForEvents(1, &last);
    std::rethrow_exception(translated(std::current_exception()));
  }
  return steps.take_last();
}

void device_command::clear() {
  uses.clear();
  after.clear();
  wait.clear();
  timed.reset();
  is_checked = is_kept = reads_host = false;
  launches.clear();
  arguments.clear();
  values.clear();
  scratch_sizes.clear();
  indirect.clear();
  reached.clear();
  moved.clear();
  action = nullptr;
}

void HostCommand::run_on_host() {
  kb::wait(wait);
  for (const requirement &each : buffers)
    each.memory->on_host(each.writes, each.discards);
  function();
}

} // namespace sycl::detail
