// The same tasks in StarPU. Each function returns the best seconds for a task over some rounds.
#pragma once

#include <kernelbind/base.h>

#include <algorithm>
#include <chrono>
#include <cmath>

double starpu_kernel_chain(cl_device_id device, unsigned tasks);
/// The tasks take turns to update one of `counters` numbers. By default StarPU has a worker on each
/// core, and `spares_a_core` leaves one to the thread that submits.
double starpu_host_tasks(unsigned tasks, unsigned counters, bool spares_a_core);

constexpr unsigned rounds = 7;

double seconds_of(auto action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double best_seconds(auto action) {
  double best = HUGE_VAL;
  for (unsigned round = 0; round < rounds; ++round)
    best = std::min(best, seconds_of(action));
  return best;
}
