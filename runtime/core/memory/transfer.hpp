// What all transfers share: reading a kb_transfer, checking memory, and reaching the queue.
#pragma once

#include "core/launch/submit.hpp"

#include <kernelbind/memory.h>

#include <functional>

namespace kernelbind {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;

enum class Direction { read, write };

inline const char *name_of(Direction direction) {
  return direction == Direction::read ? "read" : "write";
}

inline order::Use use_of_bytes(Direction direction, cl_mem buffer, size_t offset, size_t size,
                               std::string_view name = "the buffer") {
  return {buffer, direction == Direction::write, name, order::Runs{offset, size}};
}

/// Enqueues, given the last three arguments of a clEnqueue function.
using Enqueue = std::function<void(cl_uint count, const cl_event *wait, cl_event *event)>;

/// `enqueue`, which then keeps `kept` until its command has finished.
Enqueue keeping(std::shared_ptr<const void> kept, Enqueue enqueue);

/// A checked kb_transfer. Make it first of all, as it clears the caller's event.
struct Transfer {
  explicit Transfer(const kb_transfer *how);
  Transfer(std::shared_ptr<Queue> on, const Ordering &order, cl_uint via = KB_ROUTE_AUTOMATIC)
      : queue(std::move(on)), ordering(order), route(via) {}

  cl_command_queue handle() const { return queue->handle(); }
  /// Whether on_host.hpp applies.
  bool binds_late() const { return queue->device().driver.binds_buffers_late; }
  std::span<const cl_event> wait() const { return {ordering.wait, ordering.wait_count}; }

  /// The blocking flag for the driver's call. It is only a faster way to wait: run() still checks
  /// the command's event.
  cl_bool driver_blocks() const;

  /// As submit(). A blocking transfer has left host memory alone when this returns or throws.
  void run(std::string_view name, size_t bytes, std::initializer_list<order::Use> uses,
           const Enqueue &enqueue) const;
  void run(std::string_view name, size_t bytes, const Enqueue &enqueue) const {
    run(name, bytes, {}, enqueue);
  }

  /// The same, for a caller that itself tells the submission's order() of the uses.
  void run(Submission &submission, std::string_view name, size_t bytes,
           std::initializer_list<order::Use> uses, const Enqueue &enqueue) const;

  /// For a transfer of nothing, which some drivers refuse.
  void skip(std::string_view name) const { submit_nothing(*queue, ordering, name); }

  /// Throws unless the queue is of the context of `memory`, which the message calls `what`.
  void check_context(cl_mem memory, const char *what) const;

  /// The same, and that the flags of `memory` allow the host the access.
  void check_host_access(cl_mem memory, const char *what, Direction direction) const;

  std::shared_ptr<Queue> queue;
  Ordering ordering;
  cl_uint route = KB_ROUTE_AUTOMATIC;
  cl_command_queue other_queue = nullptr;
};

/// An event that finishes after the queue's earlier commands and `wait`, which is of any contexts.
Ref<cl_event> mark_ready(const Queue &queue, std::span<const cl_event> wait);

/// Holds the later commands of `queue` back until `event`, of any context, has finished. An
/// out-of-order queue holds back only what follows a barrier. Returns the marker, if one was
/// needed.
Ref<cl_event> hold_until(const Queue &queue, cl_event event);

/// Throws unless `buffer` is a buffer that has those bytes. Null counts as a buffer with none.
void check_range(cl_mem buffer, const char *what, size_t offset, size_t size);

void check_map_flags(cl_map_flags flags);

/// Throws if the device cannot allocate `size` bytes at once.
void check_allocation(const DeviceFacts &device, size_t size);

/// Throws on overflow.
size_t multiply(size_t a, size_t b);

/// Clears the output of a function that creates something.
template <class Handle>
void clear_output(Handle *output, const char *name) {
  require(output, name);
  *output = {};
}

} // namespace kernelbind
