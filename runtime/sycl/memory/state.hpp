// What the copies of a buffer share.
#pragma once

#include "sycl/memory/storage.hpp"

#include <sycl/buffer.hpp>

#include <thread>

namespace sycl::detail {

struct HostHold;

struct memory_state : std::enable_shared_from_this<memory_state> {
  memory_state(std::shared_ptr<Storage> host, size_t first, size_t size, memory_handle parent)
      : storage(std::move(host)), offset(first), bytes(size), whole(std::move(parent)),
        data(storage, offset, bytes) {}

  commands::use use(bool writes, bool discards = false) const {
    return {data.handle(), writes, discards};
  }

  bool overlaps(const memory_state &other) const {
    return storage == other.storage &&
           std::max(offset, other.offset) < std::min(offset + bytes, other.offset + other.bytes);
  }

  /// Its first byte, for whoever has its turn on the host.
  std::byte *on_host(bool writes, bool discards) const;

  /// Brings it to `home`, and waits for that. As a writer, it makes the host's copy stale.
  cl_mem visit_home(bool writes);

  const std::shared_ptr<Storage> storage;
  const size_t offset, bytes;
  /// For a sub-buffer.
  memory_handle whole;
  const bool is_part = whole != nullptr;
  const commands::data data;

  /// Where a command last used it.
  std::atomic<Site *> last_site = nullptr;
  /// Set if the program has its cl_mem, and so may change it there unseen.
  std::atomic<Site *> home = nullptr;
  /// Their accessors point to this object.
  std::atomic<bool> has_host_tasks = false;

  std::mutex mutex;
  std::function<void(const void *)> final_data;
  bool has_own_final_data = false, writes_back = true;
  /// Those of its host accessors and its sub-buffers', with the threads that made them.
  std::vector<std::pair<std::thread::id, std::weak_ptr<HostHold>>> holds;
};

} // namespace sycl::detail
