// Transfers that the runtime does itself, at their place in the queue, on a driver that
// binds_buffers_late. XRT cannot transfer a buffer that has no bank. Its copies take each side to
// be on the device already, and its transfers of rectangles keep to neither the device nor the
// queue.
#pragma once

#include "core/memory/transfer.hpp"

#include <cstddef>

namespace kernelbind::on_host {

/// Whether the host may read, or write, the memory, and so do its part of a fill or a copy.
bool can_reach(cl_mem memory, Direction direction);

/// Reads or writes runs of a buffer. `host` has as many runs of the same length, from `data` on.
Enqueue move(const Transfer &transfer, Direction direction, cl_mem buffer, const order::Runs &runs,
             void *data, const order::Runs &host);

Enqueue copy(const Transfer &transfer, cl_mem from, const order::Runs &from_runs, cl_mem to,
             const order::Runs &to_runs);

/// Repeats `seed` over the range, which may end within it.
Enqueue fill(const Transfer &transfer, cl_mem buffer, size_t offset, size_t size,
             std::vector<std::byte> seed);

/// Whether map() must stand in for the driver, which also maps a sub-buffer's stale copy.
bool maps(const Transfer &transfer, cl_mem buffer);

/// Enqueues a mapping of the buffer's host copy, and returns where that is.
void *map(const Transfer &transfer, cl_mem buffer, cl_map_flags flags, size_t offset, size_t size,
          std::span<const cl_event> wait, cl_event *event);

/// Returns false, and enqueues nothing, unless map() gave `data`.
bool unmap(const Transfer &transfer, cl_mem buffer, void *data, cl_uint count, const cl_event *wait,
           cl_event *event);

} // namespace kernelbind::on_host
