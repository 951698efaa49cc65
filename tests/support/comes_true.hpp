// Waiting for what another thread does in its own time.
#pragma once

#include <chrono>
#include <thread>

namespace kernelbind::test {

bool comes_true(auto condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!condition() && std::chrono::steady_clock::now() < end)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  return condition();
}

} // namespace kernelbind::test
