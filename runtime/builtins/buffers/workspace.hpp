// What networks and tuned implementations share: a call is a chain of launches, which pass their
// results on in intermediate buffers. Each queue has its own, so that queues can run side by side.
#pragma once

#include "builtins/common/support.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <span>

namespace kernelbind::builtins {

/// A buffer that this library made, or a null one.
class OwnBuffer {
public:
  OwnBuffer() = default;
  OwnBuffer(cl_command_queue queue, size_t bytes, const void *data = nullptr)
      : owner_(new_buffer(queue, bytes, data)), handle_(owner_.get()), bytes_(bytes),
        identity_(kb_new_identity()) {}

  cl_mem get() const { return handle_; }
  size_t bytes() const { return bytes_; }
  kb_arg arg() const { return {&handle_, identity_}; }

private:
  Ref<cl_mem> owner_;
  cl_mem handle_ = nullptr;
  size_t bytes_ = 0;
  uint64_t identity_ = KB_IDENTITY_UNKNOWN;
};

inline constexpr cl_mem null_buffer = nullptr;

/// Makes `buffers` one for each of `bytes`, and replaces those that are too small.
void grow(std::vector<OwnBuffer> &buffers, std::span<const uint64_t> bytes, cl_command_queue queue);

struct Workspace {
  Ref<cl_command_queue> queue; ///< Stops the driver from reusing the handle.
  std::vector<OwnBuffer> scratch;
  std::vector<OwnBuffer> keep;    ///< For a preparation whose result cannot be cached.
  Ref<cl_event> last_use;         ///< Only on a queue that is out of order.
  std::shared_ptr<void> commands; ///< A network's, which have buffers of their own.
  uint64_t last_call = 0;
};

/// A workspace for each of the `limit` queues that were used last, since nothing tells when the
/// user is done with a queue. Dropping one is safe: pending launches hold their own references.
class Workspaces {
public:
  explicit Workspaces(size_t limit) : limit_(limit) {}

  /// A queue's workspace, under a lock that keeps the launches of two calls from interleaving.
  class Lock {
  public:
    Lock(Workspaces &all, cl_command_queue queue);
    Workspace *operator->() const { return workspace_; }

  private:
    Ref<cl_command_queue> evicted_; ///< Released after unlocking, as that may block.
    std::lock_guard<std::mutex> lock_;
    Workspace *workspace_;
  };

private:
  size_t limit_;
  std::mutex mutex_;
  std::map<cl_command_queue, Workspace> by_queue_;
  uint64_t calls_ = 0;
};

/// Orders commands so that each follows the one before, and the first follows a call's wait list.
class Chain {
public:
  explicit Chain(const kb_launch &how)
      : queue(how.queue), in_order(is_in_order(queue)), wait_(how.wait, how.wait + how.wait_count) {
  }

  /// Has the next command wait for `event` too, which must last until then.
  void wait_for(cl_event event) { wait_.push_back(event); }

  /// Calls `enqueue(how)` with a launch that lacks only its ranges.
  void add(bool needs_event, auto &&enqueue) {
    Ref<cl_event> event;
    kb_launch how{};
    how.queue = queue;
    how.wait = wait_.empty() ? nullptr : wait_.data();
    how.wait_count = wait_.size();
    how.event = needs_event || !in_order ? event.out() : nullptr;
    enqueue(how);
    last = std::move(event);
    wait_.assign(in_order ? 0 : 1, last.get());
  }

  cl_command_queue queue;
  const bool in_order;
  Ref<cl_event> last; ///< Of the last command, if it needed one or the queue is out of order.

private:
  std::vector<cl_event> wait_;
};

} // namespace kernelbind::builtins
