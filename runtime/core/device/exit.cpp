#include "core/device/exit.hpp"

#include "core/device/hooks.hpp"
#include "os/exit.hpp"
#include "os/process.hpp"

#include <atomic>

namespace kernelbind {
namespace {

std::atomic<std::uint64_t> driver_process = 0;
std::atomic<bool> exit_begun = false, exiting = false;

void begin_exit(bool can_compile) {
  exit_begun = true;
  // A forked child has none of the driver's threads.
  if (driver_process == os::process_id())
    hooks.finish_work(can_compile);
}

[[gnu::constructor]] void watch_exit() {
  os::at_start_of_exit([] { begin_exit(/*can_compile=*/true); });
}

} // namespace

void protect_exit() {
  driver_process = os::process_id();
  os::at_exit([] {
    if (!exiting.exchange(true))
      begin_exit(/*can_compile=*/false);
  });
}

bool has_exit_begun() { return exit_begun || os::has_exit_ended_threads(); }

bool is_exiting() { return exiting || os::has_exit_ended_threads(); }

} // namespace kernelbind
