#include "workspace.hpp"

#include "support/error.hpp"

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

Workspace::~Workspace() {
  for (const auto &[kind, memory] : idle_)
    kb_free_pinned(memory);
}

Workspace::Block Workspace::take(const kb::queue &queue, std::size_t size) {
  const Kind kind(queue.context().handle(), rounded(size));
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

kb::queue Workspace::side_queue(const kb::queue &queue) {
  const kb::context context = queue.context();
  const kb::device device = queue.device();
  const std::lock_guard lock(mutex_);
  kb::queue &own = queues_[{context.handle(), device.handle()}];
  if (!own)
    own = kb::queue(context, device);
  return own;
}

} // namespace kernelbind::mpi
