#include "core/memory/copy.hpp"

#include "core/device/banks.hpp"
#include "core/device/watch.hpp"
#include "core/memory/on_host.hpp"
#include "core/memory/staging.hpp"
#include "support/info.hpp"

namespace kernelbind {
namespace {

void copy_through_host(const Transfer &transfer, std::shared_ptr<Queue> source,
                       std::shared_ptr<Queue> destination, const DeviceCopy &copy) {
  const std::shared_ptr<std::byte[]> packed(new std::byte[copy.size]);
  // NVIDIA takes a small write's data at once, unless it waits for a user event, as it does
  // for a read in another context.
  const bool blocking =
      transfer.ordering.blocking || &source->context() == &destination->context() ||
      source->device().driver.is_single_threaded || destination->device().driver.is_single_threaded;
  const auto half = [&](const auto &move, std::shared_ptr<Queue> queue,
                        std::span<const cl_event> wait) {
    Ref<cl_event> done;
    const Ordering order{wait.data(), static_cast<cl_uint>(wait.size()), done.out(), blocking};
    move({std::move(queue), order, transfer.route}, packed.get());
    if (!blocking)
      keep_until(done.get(), packed);
    return done;
  };
  const Ref<cl_event> read = half(copy.read, std::move(source), transfer.wait());
  // The whole list again, as a read may count as complete although what it waited for has failed.
  std::vector<cl_event> wait(transfer.wait().begin(), transfer.wait().end());
  wait.push_back(read.get());
  Ref<cl_event> written = half(copy.write, std::move(destination), wait);
  if (transfer.ordering.event)
    *transfer.ordering.event = written.detach();
}

bool is_image(cl_mem memory) {
  return info<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER;
}

Enqueue copy_within_context(const Transfer &transfer, const DeviceCopy &copy) {
  if (transfer.binds_late()) {
    if (on_host::can_reach(copy.from, Direction::read) &&
        on_host::can_reach(copy.to, Direction::write))
      return on_host::copy(transfer, copy.from, copy.from_runs, copy.to, copy.to_runs);
    if (banks::is_on_host(*transfer.queue, copy.from) ||
        banks::is_on_host(*transfer.queue, copy.to))
      fail(CL_INVALID_OPERATION, transfer.queue->device().name,
           " cannot copy between a buffer that no kernel has used yet, and one "
           "that the host may not access");
  }
  return [&](auto... rest) { copy.direct(*transfer.queue, rest...); };
}

void copy_on(const Transfer &transfer, const DeviceCopy &copy) {
  // XRT copies no image.
  if (!copy.direct || (transfer.binds_late() && (is_image(copy.from) || is_image(copy.to))))
    return copy_through_host(transfer, transfer.queue, transfer.queue, copy);
  transfer.run("copy", copy.size,
               {{copy.from, false, "the source", copy.from_runs},
                {copy.to, true, "the destination", copy.to_runs}},
               copy_within_context(transfer, copy));
}

/// Copies on `queue`, at a point in the order of `other` too.
void copy_in_both(const Transfer &transfer, const std::shared_ptr<Queue> &queue, const Queue &other,
                  const DeviceCopy &copy) {
  const Ref<cl_event> ready = mark_ready(other, {});
  std::vector<cl_event> wait(transfer.wait().begin(), transfer.wait().end());
  wait.push_back(ready.get());
  const bool blocking = transfer.ordering.blocking;
  Ref<cl_event> done;
  copy_on({queue, {wait.data(), static_cast<cl_uint>(wait.size()), done.out(), blocking}}, copy);
  if (!blocking) {
    queue->flush();
    hold_until(other, done.get());
  }
  if (transfer.ordering.event)
    *transfer.ordering.event = done.detach();
}

} // namespace

void run_copy(const Transfer &transfer, const DeviceCopy &copy) {
  if (copy.size == 0)
    return transfer.skip("copy");
  const auto from = info<cl_context>(copy.from, CL_MEM_CONTEXT);
  const auto to = info<cl_context>(copy.to, CL_MEM_CONTEXT);
  if (from == to && (!transfer.other_queue || transfer.other_queue == transfer.handle())) {
    transfer.check_context(copy.to, "the memory");
    return copy_on(transfer, copy);
  }

  const std::shared_ptr<Queue> other = find_queue(transfer.other_queue);
  const auto queue_in = [&](cl_context context, const char *what) {
    for (const std::shared_ptr<Queue> &queue : {transfer.queue, other})
      if (queue->context().handle() == context)
        return queue;
    fail(CL_INVALID_CONTEXT, what, " is of another context than both queues, which are on '",
         transfer.queue->device().name, "' and '", other->device().name,
         "': name a queue of its own context");
  };
  const auto source = queue_in(from, "the source");
  if (from != to)
    return copy_through_host(transfer, source, queue_in(to, "the destination"), copy);
  copy_in_both(transfer, source, source == other ? *transfer.queue : *other, copy);
}

void move_bytes(const Transfer &transfer, Direction direction, cl_mem buffer, size_t offset,
                size_t size, void *data) {
  check_range(buffer, "the buffer", offset, size);
  if (size == 0)
    return transfer.skip(name_of(direction));
  require(data, "data");
  transfer.check_host_access(buffer, "the buffer", direction);
  route_copy(transfer, {direction, buffer, offset, size, data});
}

} // namespace kernelbind
