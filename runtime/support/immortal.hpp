// State of the whole process. Each library has its own object of a type.
#pragma once

#include <mutex>

namespace kernelbind {

/// The one `State`, made at first use. It is never destroyed: other threads, and the destructors of
/// static objects, may use the runtime during exit, when drivers are no longer fit to be called.
template <class State>
State &immortal() {
  static State *const state = new State;
  return *state;
}

/// A `State` that can be reached only through a Locked.
template <class State>
class Guarded {
  template <class>
  friend class Locked;
  std::mutex mutex_;
  State state_{};
};

/// Points to a guarded `State`, by default an immortal one, and holds its mutex for as long as it
/// lives: `Locked<Folders>()->push_back(folder)`.
template <class State>
class Locked {
public:
  Locked() : Locked(immortal<Guarded<State>>()) {}
  explicit Locked(Guarded<State> &guarded) : lock_(guarded.mutex_), state_(guarded.state_) {}

  State &operator*() const { return state_; }
  State *operator->() const { return &state_; }

private:
  std::lock_guard<std::mutex> lock_;
  State &state_;
};

} // namespace kernelbind
