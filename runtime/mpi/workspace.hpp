// The pinned memory, the queues and the facts of devices that a group's transfers reuse.
#pragma once

#include "support/drivers.hpp"

#include <kernelbind/queue.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

namespace kernelbind::mpi {

/// A device in one context.
struct Place {
  Place(const kb::context &of, const kb::device &on);

  kb::context context;
  kb::device device;
  Driver driver;
  /// A CPU, but not a simulator: its commands run on threads of this process.
  bool is_cpu;
  bool is_gpu;
  bool has_late_writes;
};

class Workspace {
public:
  /// It comes back here when released, so this object must outlive it.
  using Block = std::shared_ptr<std::byte>;

  Workspace() = default;
  Workspace(const Workspace &) = delete;
  ~Workspace();

  /// It lasts as long as this object.
  const Place &place_of(const kb::queue &queue);

  Block take(const kb::queue &queue, std::size_t size);

  /// A second queue, whose commands never wait for events. It lasts as long as this object.
  const kb::queue &side_queue(const Place &place);

private:
  using Kind = std::pair<cl_context, std::size_t>;

  void give_back(Kind kind, std::byte *memory);

  std::mutex mutex_;
  std::multimap<Kind, std::byte *> idle_;
  std::size_t idle_bytes_ = 0;
  std::map<std::pair<cl_context, cl_device_id>, Place> places_;
  std::map<const Place *, kb::queue> queues_;
};

} // namespace kernelbind::mpi
