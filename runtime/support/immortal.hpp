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

/// Points to an immortal `State` that has a mutex of its own, and holds that for as long as it
/// lives: `Locked<Folders>()->push_back(folder)`.
template <class State>
class Locked {
public:
  State &operator*() const { return guarded_.state; }
  State *operator->() const { return &guarded_.state; }

private:
  struct Guarded {
    std::mutex mutex;
    State state{};
  };

  Guarded &guarded_ = immortal<Guarded>();
  std::lock_guard<std::mutex> lock_{guarded_.mutex};
};

} // namespace kernelbind
