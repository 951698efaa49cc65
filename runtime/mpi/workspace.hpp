// The pinned memory and the queues that a group's transfers reuse.
#pragma once

#include <kernelbind/queue.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

namespace kernelbind::mpi {

class Workspace {
public:
  /// It comes back here when released, so this object must outlive it.
  using Block = std::shared_ptr<std::byte>;

  Workspace() = default;
  Workspace(const Workspace &) = delete;
  ~Workspace();

  Block take(const kb::queue &queue, std::size_t size);

  /// A second queue for the same device, whose commands never wait for events.
  kb::queue side_queue(const kb::queue &queue);

private:
  using Kind = std::pair<cl_context, std::size_t>;

  void give_back(Kind kind, std::byte *memory);

  std::mutex mutex_;
  std::multimap<Kind, std::byte *> idle_;
  std::size_t idle_bytes_ = 0;
  std::map<std::pair<cl_context, cl_device_id>, kb::queue> queues_;
};

} // namespace kernelbind::mpi
