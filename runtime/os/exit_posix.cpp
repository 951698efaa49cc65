#include "os/exit.hpp"

#include "os/thread.hpp"

#include <atomic>
#include <cstdlib>

namespace kernelbind::os {

// A driver that compiles in the background, as PoCL does at a first launch, adds exit handlers
// after ours, which would run before it. The main thread's thread_local objects go before them all.
void at_start_of_exit(void (*handler)()) {
  struct Watch {
    void (*call)();
    ~Watch() { call(); }
  };
  if (is_main_thread()) {
    thread_local const Watch watch{handler};
  }
}

void at_exit(void (*handler)()) {
  constexpr int max_handlers = 16;
  static std::atomic<int> handlers = 0;
  if (handlers < max_handlers && ++handlers <= max_handlers)
    std::atexit(handler);
}

bool has_exit_ended_threads() { return false; }

} // namespace kernelbind::os
