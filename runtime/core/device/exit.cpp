#include "core/device/exit.hpp"

#include "core/device/hooks.hpp"
#include "os/process.hpp"
#include "os/thread.hpp"

#include <atomic>
#include <cstdlib>

namespace kernelbind {
namespace {

constexpr int max_exit_handlers = 16;

std::atomic<std::uint64_t> driver_process = 0;
std::atomic<bool> exit_begun = false, exiting = false;

void begin_exit(bool can_compile) {
  exit_begun = true;
  // A forked child has none of the driver's threads.
  if (driver_process == os::process_id())
    hooks.finish_work(can_compile);
}

// A driver that compiles in the background, as PoCL does at a first launch, adds exit handlers
// after ours, which would run before it. The main thread's thread_local objects go before them all.
[[gnu::constructor]] void watch_main_thread() {
  struct Watch {
    ~Watch() { begin_exit(/*can_compile=*/true); }
  };
  if (os::is_main_thread()) {
    thread_local const Watch watch;
  }
}

} // namespace

void protect_exit() {
  static std::atomic<int> handlers = 0;
  driver_process = os::process_id();
  if (handlers < max_exit_handlers && ++handlers <= max_exit_handlers)
    std::atexit([] {
      if (!exiting.exchange(true))
        begin_exit(/*can_compile=*/false);
    });
}

bool has_exit_begun() { return exit_begun; }

bool is_exiting() { return exiting; }

} // namespace kernelbind
