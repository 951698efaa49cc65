#include "core/device/exit.hpp"

#include "core/device/context.hpp"
#include "core/device/fork.hpp"
#include "core/program/cached_programs.hpp"
#include "core/program/workers.hpp"
#include "core/trace/trace.hpp"
#include "os/process.hpp"
#include "os/thread.hpp"

#include <chrono>
#include <cstdlib>
#include <future>
#include <thread>

namespace kernelbind {
namespace {

// Work can be stuck for good: behind a user event, or in a kernel that never returns.
constexpr std::chrono::seconds exit_patience{10};
constexpr int max_exit_handlers = 16;

std::atomic<std::uint64_t> driver_process = 0;
std::atomic<bool> exit_begun = false;
std::atomic<bool> exiting = false;
std::atomic<bool> gave_up = false;

void finish_queues() {
  trace::flush(); // in case a queue is stuck
  for (const std::shared_ptr<Queue> &queue : known_queues())
    if (!is_lost_to_fork(queue->device()))
      clFinish(queue->handle());
  trace::flush();
}

void finish_work() noexcept {
  exit_begun = true;
  // A forked child has none of the driver's threads.
  if (driver_process != os::process_id() || gave_up)
    return;
  try {
    stop_background_work();
    // On another thread, to bound the wait, and because exit has destroyed this thread's
    // thread_local objects, which Oclgrind uses in every call.
    std::packaged_task<void()> task(finish_queues);
    const std::future<void> finished = task.get_future();
    std::thread worker(std::move(task));
    gave_up = finished.wait_for(exit_patience) == std::future_status::timeout;
    gave_up ? worker.detach() : worker.join();
  } catch (const std::exception &) {
    gave_up = true;
  }
}

void store_programs() noexcept {
  if (driver_process != os::process_id() || gave_up)
    return;
  try {
    std::thread(store_late_programs).join();
  } catch (const std::exception &) {
    // The next process builds them again.
  }
}

// A driver that compiles in the background, as PoCL does at a first launch, adds exit handlers
// after ours, which would run before it. The main thread's thread_local objects go before them all.
[[gnu::constructor]] void watch_main_thread() {
  struct Watch {
    ~Watch() {
      finish_work();
      store_programs();
    }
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
        finish_work();
    });
}

bool has_exit_begun() { return exit_begun; }

bool is_exiting() { return exiting; }

} // namespace kernelbind
