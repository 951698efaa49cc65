// The engine of a process's commands.
#pragma once

#include "tasks/graph/lane.hpp"

namespace kernelbind::tasks {

/// It is never destroyed, as static objects may use it to the last.
Engine &shared_engine();
/// The same, but it throws in the child of a fork.
Engine &usable_engine();

/// Adds one at the first use of a device in a context. This takes the lock.
Place &place_for(Engine &engine, const kb::queue &native);

/// The engine's lock. It destroys the leftovers after it has unlocked, as they may hold the
/// user's objects.
class CommandLock : public Lock {
public:
  explicit CommandLock(Engine &engine) : Lock(engine.lock()), engine_(engine) {}
  ~CommandLock() {
    if (owns_lock() && !engine_.leftovers.empty())
      destroy_leftovers();
  }

private:
  void destroy_leftovers();

  Engine &engine_;
};

/// progress(), for a thread that may have left a task waiting for a command's end.
inline void advance(Engine &engine) {
  progress(engine);
  wake_watchers(engine);
}

/// Does nothing on a driver that only the device's thread may call.
void collect_from_outside(Engine &engine, Place &place);

/// The calling thread waits on the driver itself, which is quicker than being told.
void wait_for_task(Engine &engine, Lock &lock, TaskRef which);

Use use_of(const kb::detail::commands::use &given);

} // namespace kernelbind::tasks
