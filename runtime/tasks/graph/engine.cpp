#include "tasks/graph/engine.hpp"

#include <pthread.h>
#include <sched.h>

#include <functional>
#include <limits>

namespace kernelbind::tasks {
namespace {

using kb::detail::fail;

std::atomic<unsigned> fork_count = 0;

[[gnu::constructor]] void count_forks() {
  pthread_atfork(nullptr, nullptr, [] { ++fork_count; });
}

size_t usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0)
    return static_cast<size_t>(CPU_COUNT(&cores));
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void check_reserved(std::span<const std::uintptr_t> reserved) {
  if (std::ranges::any_of(reserved, std::identity()))
    fail(CL_INVALID_VALUE, "the reserved members of a graph's options must be zero");
}

void check_device(const kb::graph_device &given) {
  check_reserved(given.reserved);
  if (!given.device)
    fail(CL_INVALID_DEVICE, "one of a graph's devices is empty");
  if (!(given.reconfiguration_seconds >= 0))
    fail(CL_INVALID_VALUE, "a device's reconfiguration_seconds cannot be negative");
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
    fail(CL_INVALID_VALUE, "a graph's max_pending cannot be zero");
  outside.is_foreign = true;
  outside.references = 1;
  places.push_back(std::make_unique<Place>(options.host_threads.value_or(usable_cores())));
  const auto add = [&](const kb::graph_device &device) {
    places.push_back(std::make_unique<Place>(places.size(), device, options.memory_budget));
  };
  if (options.devices) {
    for (const kb::graph_device &given : *options.devices) {
      check_device(given);
      if (std::ranges::any_of(places, [&](auto &place) { return place->device == given.device; }))
        fail(CL_INVALID_DEVICE, "'" + given.device.name() + "' is given to a graph twice");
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
    fail(CL_INVALID_VALUE, "a graph takes at most 63 devices: choose some in its options");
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
