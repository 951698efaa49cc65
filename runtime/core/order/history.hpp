// A context's unfinished writes and its mappings, and what is known to come after each write.
#pragma once

#include "core/device/context.hpp"
#include "core/order/use.hpp"

#include <algorithm>
#include <span>
#include <unordered_set>

namespace kernelbind::order {

/// A command's place: its queue and the events that it waits for.
struct Position {
  const Queue &queue;
  std::span<const cl_event> wait;

  bool is_in_order() const {
    return !(queue.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  }
};

/// An event that has not finished, with the events and in-order queues that are known to follow it.
/// Those need no reference: a handle is reused only after its commands, and so this, have finished.
class Pending {
public:
  explicit Pending(cl_event event) : event_(retain(event)), followers_{event} {}

  cl_event event() const { return event_.get(); }
  bool precedes(const Position &position) const;
  /// `event` may be null.
  void add_follower(const Position &position, cl_event event);

private:
  Ref<cl_event> event_;
  std::unordered_set<const void *> followers_;
};

/// A user event that a command waits for. When it will be set is up to the host.
using Gate = Pending;

struct Write {
  /// Whether it waits for a gate that is still closed.
  bool is_held() const { return !std::ranges::all_of(gates, &std::weak_ptr<Gate>::expired); }

  Pending pending;
  /// Keeps the handle from being reused, which NVIDIA's driver does before a destructor callback.
  Ref<cl_mem> memory;
  Extent extent;
  cl_command_queue queue;
  std::string writer;
  std::vector<std::weak_ptr<Gate>> gates;
};

struct Mapping {
  Ref<cl_event> event;
  Ref<cl_mem> memory;
  Extent extent;
  void *pointer;
  bool writes;
};

struct History {
  /// Moves out what is over, to be destroyed without the lock: a release may run user's callbacks.
  History take_finished();

  std::vector<std::shared_ptr<Write>> writes;
  std::vector<std::shared_ptr<Gate>> gates;
  std::vector<std::shared_ptr<Mapping>> mappings;
  /// Kept until they succeed, as PoCL touches a failed command's event after its last release.
  std::vector<Ref<cl_event>> probes;
};

/// How many mappings of `memory` the driver knows, the user's own among them.
cl_uint map_count(cl_mem memory);

} // namespace kernelbind::order
