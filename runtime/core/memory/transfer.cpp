#include "core/memory/transfer.hpp"

#include "core/device/banks.hpp"
#include "core/device/tenancy.hpp"
#include "core/device/watch.hpp"
#include "core/program/first_program.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

/// `list` is made of `wait`.
Ref<cl_event> enqueue_noted_marker(const Queue &queue, std::span<const cl_event> wait,
                                   const WaitList &list) {
  const auto command = order::begin_command(queue, wait);
  Ref<cl_event> marker = enqueue_marker(queue, list.size(), list.data());
  if (command)
    command->note(marker.get());
  return marker;
}

bool has_no_memory(const order::Use &use) {
  return !banks::host_copy(use.memory) && !banks::is_bound(use.memory);
}

struct TransferredMemory {
  TransferredMemory(const Queue &queue, std::initializer_list<order::Use> uses) {
    for (const order::Use &use : uses) {
      memory.push_back(retain(use.memory));
      if (queue.device().driver.binds_buffers_late && banks::is_bound(use.memory))
        tenancy = current_tenancy(queue.device().id);
    }
  }

  /// The driver would refuse another program while memory in a bank is held.
  Tenancy tenancy;
  std::vector<Ref<cl_mem>> memory;
};

} // namespace

Enqueue keeping(std::shared_ptr<const void> kept, Enqueue enqueue) {
  return [kept = std::move(kept), enqueue = std::move(enqueue)](cl_uint count, const cl_event *wait,
                                                                cl_event *event) {
    Ref<cl_event> made;
    enqueue(count, wait, made.out());
    keep_until(made.get(), kept);
    if (event)
      *event = made.detach();
  };
}

Transfer::Transfer(const kb_transfer *how) {
  const kb_transfer given = how ? *how : kb_transfer{};
  if (given.event)
    *given.event = nullptr;
  if (std::ranges::any_of(given.reserved, std::identity()))
    fail(CL_INVALID_VALUE, "kb_transfer.reserved must be zero: initialise the whole struct");
  if (given.route > KB_ROUTE_STAGED)
    fail(CL_INVALID_VALUE, "kb_transfer.route is ", given.route, ", which is no KB_ROUTE_ value");
  event_list(given.wait, given.wait_count);
  queue = find_queue(given.queue);
  ordering = {given.wait, given.wait_count, given.event, !how || given.blocking};
  route = given.route;
  other_queue = given.other_queue;
}

cl_bool Transfer::driver_blocks() const {
  // NVIDIA ends a blocking read some 50 microseconds sooner than one that is waited for. PoCL
  // blocks until the whole queue is empty, and the trace would count the wait as overhead.
  return ordering.blocking && ordering.wait_count == 0 && !trace::on() &&
         !(queue->properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) &&
         !queue->device().driver.is_pocl;
}

void Transfer::run(std::string_view name, size_t bytes, std::initializer_list<order::Use> uses,
                   const Enqueue &enqueue) const {
  Submission submission(*queue, ordering);
  if (order::Command *command = submission.order())
    command->declare(concat("a ", name), uses);
  run(submission, name, bytes, uses, enqueue);
}

void Transfer::run(Submission &submission, std::string_view name, size_t bytes,
                   std::initializer_list<order::Use> uses, const Enqueue &enqueue) const {
  if (binds_late() && std::ranges::any_of(uses, has_no_memory))
    prepare_for_transfers(*queue);
  cl_event *const slot = submission.event();
  if (queue->device().driver.drops_transferred_memory && !ordering.blocking)
    keeping(std::make_shared<TransferredMemory>(*queue, uses), enqueue)(submission.wait_count(),
                                                                        submission.wait(), slot);
  else
    enqueue(submission.wait_count(), submission.wait(), slot);
  cl_event event = slot ? *slot : nullptr;
  submission.note_order();
  submission.record({.kind = trace::Kind::transfer, .name = name, .bytes = bytes});
  try {
    submission.finish();
  } catch (...) {
    // If it was the wait that failed, the command may still be using memory about to be freed.
    clWaitForEvents(1, &event);
    throw;
  }
}

void Transfer::check_context(cl_mem memory, const char *what) const {
  if (info<cl_context>(memory, CL_MEM_CONTEXT) != queue->context().handle())
    fail(CL_INVALID_CONTEXT, what, " is of another context than the queue, which is on '",
         queue->device().name, "': name a queue of its own context");
}

void Transfer::check_host_access(cl_mem memory, const char *what, Direction direction) const {
  check_context(memory, what);
  const auto flags = info<cl_mem_flags>(memory, CL_MEM_FLAGS);
  const auto refuse = [&](cl_mem_flags flag, const char *flag_name) {
    if (flags & flag)
      fail(CL_INVALID_OPERATION, "the host cannot ", name_of(direction), ' ', what, ", which is ",
           flag_name);
  };
  refuse(CL_MEM_HOST_NO_ACCESS, "CL_MEM_HOST_NO_ACCESS");
  if (direction == Direction::read)
    refuse(CL_MEM_HOST_WRITE_ONLY, "CL_MEM_HOST_WRITE_ONLY");
  else
    refuse(CL_MEM_HOST_READ_ONLY, "CL_MEM_HOST_READ_ONLY");
}

Ref<cl_event> mark_ready(const Queue &queue, std::span<const cl_event> wait) {
  const WaitList list(queue, wait);
  Ref<cl_event> ready = enqueue_noted_marker(queue, wait, list);
  queue.flush();
  return ready;
}

Ref<cl_event> hold_until(const Queue &queue, cl_event event) {
  const WaitList list(queue, {&event, 1});
  return list.size() > 0 ? enqueue_noted_marker(queue, {&event, 1}, list) : Ref<cl_event>();
}

void check_range(cl_mem buffer, const char *what, size_t offset, size_t size) {
  if (!buffer && offset == 0 && size == 0)
    return;
  require(buffer, what, CL_INVALID_MEM_OBJECT);
  if (info<cl_mem_object_type>(buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    fail(CL_INVALID_MEM_OBJECT, what, " is an image or a pipe, not a buffer");
  const auto whole = info<size_t>(buffer, CL_MEM_SIZE);
  if (offset > whole || size > whole - offset)
    fail(CL_INVALID_VALUE, size, " bytes at offset ", offset, " do not fit in ", what,
         ", which has ", whole);
}

void check_map_flags(cl_map_flags flags) {
  const cl_map_flags read_write = CL_MAP_READ | CL_MAP_WRITE;
  if (flags != CL_MAP_WRITE_INVALIDATE_REGION && (flags == 0 || (flags & ~read_write)))
    fail(CL_INVALID_VALUE, "the flags are ", flags,
         ", but must be CL_MAP_READ, CL_MAP_WRITE, both, or CL_MAP_WRITE_INVALIDATE_REGION");
}

void check_allocation(const DeviceFacts &device, size_t size) {
  if (size > device.max_allocation_bytes)
    fail(CL_INVALID_BUFFER_SIZE, "cannot allocate ", size, " bytes: '", device.name,
         "' allows at most ", device.max_allocation_bytes, " at once");
}

size_t multiply(size_t a, size_t b) {
  size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    fail(CL_INVALID_VALUE, "a size of ", a, " x ", b, " does not fit in size_t");
  return product;
}

} // namespace kernelbind
