// Copies between two memory objects, which may have two queues and two contexts.
#pragma once

#include "core/memory/transfer.hpp"

namespace kernelbind {

/// Reads or writes one side of a copy between two contexts, as packed bytes on the host.
using CopyHalf = std::function<void(const Transfer &, void *packed)>;

struct DeviceCopy {
  cl_mem from;
  cl_mem to;
  order::Runs from_runs;
  order::Runs to_runs;
  size_t size;
  /// Enqueues the copy within one context. Without it, that too goes by way of the host.
  std::function<void(const Queue &, cl_uint count, const cl_event *wait, cl_event *event)> direct;
  CopyHalf read;
  CopyHalf write;
};

/// The caller has checked the bounds.
void run_copy(const Transfer &transfer, const DeviceCopy &copy);

/// Checks and does a buffer's read or write.
void move_bytes(const Transfer &transfer, Direction direction, cl_mem buffer, size_t offset,
                size_t size, void *data);

inline auto buffer_half(Direction direction, cl_mem buffer, size_t offset, size_t size) {
  return [=](const Transfer &transfer, void *packed) {
    move_bytes(transfer, direction, buffer, offset, size, packed);
  };
}

} // namespace kernelbind
