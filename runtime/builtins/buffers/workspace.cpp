#include "builtins/buffers/workspace.hpp"

#include <algorithm>

namespace kernelbind::builtins {

void grow(std::vector<OwnBuffer> &buffers, std::span<const uint64_t> bytes,
          cl_command_queue queue) {
  buffers.resize(bytes.size());
  for (size_t index = 0; index < bytes.size(); ++index)
    if (buffers[index].bytes() < bytes[index])
      buffers[index] = {queue, bytes[index]};
}

Workspaces::Lock::Lock(Workspaces &all, cl_command_queue queue)
    : lock_(all.mutex_), workspace_(&all.by_queue_[queue]) {
  if (!workspace_->queue)
    workspace_->queue = retain(queue);
  workspace_->last_call = ++all.calls_;
  if (all.by_queue_.size() > all.limit_) {
    const auto oldest = std::ranges::min_element(
        all.by_queue_, {}, [](const auto &entry) { return entry.second.last_call; });
    evicted_ = std::move(oldest->second.queue);
    all.by_queue_.erase(oldest);
  }
}

} // namespace kernelbind::builtins
