#pragma once

#include "os/thread.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace kernelbind::builtins {

/// Calls `job(index)` for each index below `count`, on a thread for each core, of which this is
/// one. It ends when they all have, also if it throws what one of them did.
void in_parallel(size_t count, const auto &job) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++)
      job(index);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<size_t>(count, os::usable_cores()))
    others.push_back(std::async(work));
  work();
  for (std::future<void> &other : others)
    other.get();
}

} // namespace kernelbind::builtins
