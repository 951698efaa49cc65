// Buffers on a driver that binds_buffers_late, as XRT does.
//
// A buffer's memory bank follows from the first kernel argument that it is given as. Until then the
// driver cannot transfer it, and a bank that was guessed could not be changed. So its contents stay
// in the copy that the driver keeps on the host, and go to the device as it gets its bank.
#pragma once

#include "core/device/context.hpp"

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

namespace kernelbind::banks {

/// clCreateBuffer, for any driver. On such a one, the buffer has a host copy and no bank yet.
Ref<cl_mem> create_buffer(const Driver &driver, cl_context context, cl_mem_flags flags, size_t size,
                          void *data);

/// Whether the buffer, or the one that it is a part of, has its bank.
bool is_bound(cl_mem buffer);

/// Where the buffer's first byte is kept on the host. Null for an image, and may be for a buffer
/// that the user made.
std::byte *host_copy(cl_mem memory);

/// Whether its contents are in its host copy alone. Waits if another thread is moving them.
bool is_on_host(const Queue &beside, cl_mem memory);

/// These move bytes now, outside the order of `beside`, wherever the contents are.
void read(const Queue &beside, cl_mem buffer, size_t offset, size_t size, void *data);
void write(const Queue &beside, cl_mem buffer, size_t offset, size_t size, const void *data);
void copy(const Queue &beside, cl_mem from, size_t from_offset, cl_mem to, size_t to_offset,
          size_t size);

/// Calls `set_arguments`, and moves the contents of each of `buffers` that this gave a bank.
void bind(const Queue &beside, std::span<const cl_mem> buffers,
          const std::function<void()> &set_arguments);

/// A marker that waits as a transfer would: on a queue that is out of order, only for `wait` and
/// for barriers.
Ref<cl_event> mark_turn(const Queue &queue, std::span<const cl_event> wait);

/// A range of a host copy that has been handed out as a mapping, without the driver.
struct Mapping {
  Ref<cl_mem> buffer;
  void *data;
  size_t offset, size;
  bool writes;
};

void add_mapping(Mapping mapping);
std::optional<Mapping> take_mapping(cl_mem buffer, void *data);
size_t count_mappings(cl_mem buffer);

} // namespace kernelbind::banks
