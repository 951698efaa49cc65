// Data and timing for the benchmarks of built-ins on a CPU.
#pragma once

#include <kernelbind/kernelbind.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

inline std::vector<float> seeded(std::size_t count) {
  std::vector<float> values(count);
  for (unsigned state = 1; float &value : values)
    value = static_cast<float>((state = state * 1664525 + 1013904223) >> 8) * 0x1p-23F - 1;
  return values;
}

double milliseconds(auto &&call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// Adds the times of a few calls, after the last contender's threads have stopped spinning.
void take_turn(std::vector<double> &times, auto &&call) {
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  call();
  for (int count = 0; count < 3; ++count)
    times.push_back(milliseconds(call));
}

inline double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

inline void use_cpu() {
  const kb::device cpu = kb::find_device("cpu");
  kb::detail::check(kb_set_default_queue(kb::queue(cpu).handle()));
  std::printf("%s\n", cpu.name().c_str());
}
