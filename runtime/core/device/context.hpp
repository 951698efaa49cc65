// What the runtime keeps for each context and queue that it has been given, the user's own too.
//
// It holds a reference to each, so a driver cannot reuse the handle while the state exists. All of
// it is dropped by kb_release_context; calls in progress keep theirs alive through the shared_ptr.
#pragma once

#include "core/device/device.hpp"
#include "support/immortal.hpp"
#include "support/ref.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <typeindex>
#include <vector>

namespace kernelbind {

class Context {
public:
  explicit Context(cl_context handle) : handle_(retain(handle)) {}

  cl_context handle() const { return handle_.get(); }

  /// The context's one `State`, default-constructed at first use and destroyed with this object.
  /// It must not own a Context or a Queue.
  template <class State>
  Locked<State> attachment() {
    std::unique_lock lock(mutex_);
    std::shared_ptr<void> &slot = attachments_[typeid(State)];
    if (!slot)
      slot = std::make_shared<Guarded<State>>();
    lock.unlock();
    return Locked(*static_cast<Guarded<State> *>(slot.get()));
  }

  /// Set when the runtime has let go of the context.
  std::atomic<bool> retired = false;
  /// Higher for a context that the runtime first saw later.
  uint64_t serial = 0;

private:
  Ref<cl_context> handle_;
  std::mutex mutex_;
  std::map<std::type_index, std::shared_ptr<void>> attachments_;
};

/// Whether KERNELBIND_DEBUG is set.
bool is_debug_set();

/// Whether any queue has been is_debugged().
inline constinit std::atomic<bool> has_debugged_queues = false;

class Queue {
public:
  Queue(cl_command_queue handle, std::shared_ptr<Context> context);

  cl_command_queue handle() const { return handle_.get(); }
  Context &context() const { return *context_; }
  const std::shared_ptr<Context> &shared_context() const { return context_; }
  const DeviceFacts &device() const { return device_; }
  cl_command_queue_properties properties() const { return properties_; }
  /// Whether KERNELBIND_DEBUG was set when the runtime first saw the queue.
  bool is_debugged() const { return is_debugged_; }

  /// As kb_flush().
  void flush() const;

  /// Set when the runtime has let go of the queue: whoever caches this object should too.
  std::atomic<bool> retired = false;
  /// Whether a null queue stands for this one.
  std::atomic<bool> is_default = false;

private:
  std::shared_ptr<Context> context_;
  Ref<cl_command_queue> handle_;
  DeviceFacts device_;
  cl_command_queue_properties properties_;
  bool is_debugged_ = is_debug_set();
};

/// The state of a context, made at first use. Null is the default context.
std::shared_ptr<Context> find_context(cl_context handle);

/// The state of a queue, made at first use. Null is the default queue. Throws for a queue that can
/// do no work after a fork.
std::shared_ptr<Queue> find_queue(cl_command_queue handle);

/// The same, but null if the runtime does not hold the queue, whose handle may then be stale.
std::shared_ptr<Queue> known_queue(cl_command_queue handle);

/// As kb_flush(), for a queue that the runtime need not hold.
void flush_queue(cl_command_queue handle);

/// Every queue that the runtime holds.
std::vector<std::shared_ptr<Queue>> known_queues();

/// Tells the watchers of kb_watch_releases(). No lock may be held.
void announce_release(const kb_module *module, cl_context context);

/// A new queue, made with a call that the platform's version has.
Ref<cl_command_queue> create_queue(cl_context context, cl_device_id device,
                                   cl_command_queue_properties properties);

} // namespace kernelbind
