#include "tasks/graph/engine.hpp"

#include "os/process.hpp"
#include "os/thread.hpp"

#include <functional>
#include <limits>

namespace kernelbind::tasks {
namespace {

std::atomic<unsigned> fork_count = 0;

[[gnu::constructor]] void count_forks() {
  os::on_fork_in_child([] { ++fork_count; });
}

void check_reserved(std::span<const std::uintptr_t> reserved) {
  if (std::ranges::any_of(reserved, std::identity()))
    throw_error(CL_INVALID_VALUE, "the reserved members of a graph's options must be zero");
}

void check_device(const kb::graph_device &given) {
  check_reserved(given.reserved);
  if (!given.device)
    throw_error(CL_INVALID_DEVICE, "one of a graph's devices is empty");
  if (!(given.reconfiguration_seconds >= 0))
    throw_error(CL_INVALID_VALUE, "a device's reconfiguration_seconds cannot be negative");
}

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

} // namespace

Engine::Engine(const kb::graph_options &options)
    : max_pending(options.max_pending), history(options.recorded_tasks) {
  check_reserved(options.reserved);
  if (max_pending == 0)
    throw_error(CL_INVALID_VALUE, "a graph's max_pending cannot be zero");
  io.is_foreign = true;
  io.references = 1;
  places.push_back(std::make_unique<Place>(options.host_threads.value_or(os::usable_cores())));
  const auto add = [&](const kb::graph_device &device) {
    places.push_back(std::make_unique<Place>(places.size(), device, options.memory_budget));
  };
  if (options.devices) {
    for (const kb::graph_device &given : *options.devices) {
      check_device(given);
      if (std::ranges::any_of(places, [&](auto &place) { return place->device == given.device; }))
        throw_error(CL_INVALID_DEVICE, "'", given.device.name(), "' is given to a graph twice");
      add(given);
    }
  } else {
    for (const kb::device &device : kb::devices()) {
      try {
        add(device);
      } catch (const kb::error &error) {
        // Such as a GPU that another process holds.
        if (error.status() != CL_DEVICE_NOT_AVAILABLE && error.status() != CL_INVALID_DEVICE)
          throw;
      }
    }
  }
  if (places.size() > std::numeric_limits<Places>::digits)
    throw_error(CL_INVALID_VALUE, "a graph takes at most 63 devices: choose some in its options");
  most_places = places.size();
}

bool Engine::has_lost_threads() {
  if (forks_seen == fork_count)
    return false;
  if (std::ranges::any_of(places, [](auto &place) { return !place->threads.empty(); }))
    return true;
  forks_seen = fork_count.load();
  return false;
}

void Engine::acquire(Lock &held) {
  for (int pauses = 4; pauses <= 256; pauses *= 2) {
    if (held.try_lock())
      return;
    for (int pause = 0; pause < pauses; ++pause)
      relax();
  }
  held.lock();
}

Lock Engine::lock() {
  Lock held(mutex, std::defer_lock);
  acquire(held);
  return held;
}

} // namespace kernelbind::tasks
