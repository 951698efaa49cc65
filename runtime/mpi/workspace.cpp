#include "workspace.hpp"

#include "late_write.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <bit>

namespace kernelbind::mpi {
namespace {

constexpr std::size_t smallest_block = 4096;
constexpr std::size_t most_idle_bytes = std::size_t{512} << 20;

/// Rounds up by at most an eighth, so that similar sizes share blocks.
std::size_t rounded(std::size_t size) {
  const std::size_t step = std::max(smallest_block, std::bit_floor(size) / 8);
  return (size + step - 1) / step * step;
}

} // namespace

Place::Place(const kb::context &of, const kb::device &on)
    : context(of), device(on), driver(driver_of(on.platform_name())),
      is_cpu(on.kind() == "cpu" && !driver.is_single_threaded), is_gpu(on.kind() == "gpu"),
      has_late_writes(is_cpu && LateWrite::runs_on(on)) {}

Workspace::~Workspace() {
  for (const auto &[kind, memory] : idle_)
    kb_free_pinned(memory);
}

const Place &Workspace::place_of(const kb::queue &queue) {
  const std::pair key(info<cl_context>(queue.handle(), CL_QUEUE_CONTEXT),
                      info<cl_device_id>(queue.handle(), CL_QUEUE_DEVICE));
  const std::lock_guard lock(mutex_);
  const auto known = places_.find(key);
  return known != places_.end()
             ? known->second
             : places_.try_emplace(key, queue.context(), queue.device()).first->second;
}

Workspace::Block Workspace::take(const kb::queue &queue, std::size_t size) {
  const Kind kind(info<cl_context>(queue.handle(), CL_QUEUE_CONTEXT), rounded(size));
  void *memory = nullptr;
  {
    const std::lock_guard lock(mutex_);
    if (const auto node = idle_.extract(kind)) {
      memory = node.mapped();
      idle_bytes_ -= kind.second;
    }
  }
  if (!memory)
    check(kb_allocate_pinned(queue.handle(), kind.second, &memory));
  return {static_cast<std::byte *>(memory),
          [this, kind](std::byte *used) { give_back(kind, used); }};
}

void Workspace::give_back(Kind kind, std::byte *memory) {
  const std::lock_guard lock(mutex_);
  while (!idle_.empty() && idle_bytes_ + kind.second > most_idle_bytes) {
    const auto node = idle_.extract(idle_.begin());
    idle_bytes_ -= node.key().second;
    kb_free_pinned(node.mapped());
  }
  idle_.emplace(kind, memory);
  idle_bytes_ += kind.second;
}

const kb::queue &Workspace::side_queue(const Place &place) {
  const std::lock_guard lock(mutex_);
  kb::queue &own = queues_[&place];
  if (!own)
    own = kb::queue(place.context, place.device);
  return own;
}

} // namespace kernelbind::mpi
