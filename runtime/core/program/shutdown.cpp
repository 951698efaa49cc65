// What exit waits for: background builds, commands in flight, and programs not yet in the cache.
#include "core/device/context.hpp"
#include "core/device/fork.hpp"
#include "core/device/hooks.hpp"
#include "core/program/cached_programs.hpp"
#include "core/program/workers.hpp"
#include "core/trace/trace.hpp"

#include <future>
#include <thread>

namespace kernelbind {
namespace {

// Work can be stuck for good: behind a user event, or in a kernel that never returns.
constexpr std::chrono::seconds exit_timeout{10};

void finish_queues() {
  trace::flush(); // in case a queue is stuck
  hooks.print_bad_accesses(nullptr);
  for (const std::shared_ptr<Queue> &queue : known_queues())
    if (!is_lost_to_fork(queue->device()))
      clFinish(queue->handle());
  hooks.print_bad_accesses(nullptr);
  trace::flush();
}

void finish_work(bool can_compile) noexcept {
  static std::atomic<bool> gave_up = false;
  if (gave_up)
    return;
  try {
    stop_background_work();
    // On other threads, to bound the wait, and because exit has destroyed this thread's
    // thread_local objects, which Oclgrind uses in every call.
    std::packaged_task<void()> task(finish_queues);
    const std::future<void> finished = task.get_future();
    std::thread worker(std::move(task));
    gave_up = finished.wait_for(exit_timeout) == std::future_status::timeout;
    gave_up ? worker.detach() : worker.join();
    if (can_compile && !gave_up)
      std::thread(store_deferred_programs).join();
  } catch (const std::exception &) {
    gave_up = true;
  }
}

[[gnu::constructor]] void install_exit_hook() { hooks.finish_work = finish_work; }

} // namespace
} // namespace kernelbind
