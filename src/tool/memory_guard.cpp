#include "tool/memory_guard.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <optional>

#include <unistd.h>

namespace kernelbind::tool {
namespace {

/// Zero on a system that does not tell.
std::size_t resident_bytes() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

} // namespace

void wait_within_memory(const std::future<void> &work, std::size_t bytes,
                        const std::function<std::string()> &message) {
  constexpr std::chrono::milliseconds interval(10);
  std::optional<std::size_t> start;
  while (work.wait_for(interval) != std::future_status::ready) {
    const std::size_t resident = resident_bytes();
    start = start.value_or(resident);
    if (resident > *start + bytes) {
      std::fputs(message().c_str(), stderr);
      std::_Exit(1);
    }
  }
}

} // namespace kernelbind::tool
