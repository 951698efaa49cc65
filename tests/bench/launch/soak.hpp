// Launches in bulk. Each prints its figures, and throws if a result is wrong.
#pragma once

/// The process's size.
long resident_kib();

/// 8 threads of 100,000 launches, on one queue and on a queue each.
void launch_from_threads();

/// The process's size over a million launches.
void watch_memory();

enum class Builds {
  real,
  raw,   ///< Plain OpenCL makes the same builds and launches, to show the driver's own growth.
  reused ///< Each build gets the same program, to show the runtime's own growth.
};

/// The process's size as it launches once with each of `count` sets of options.
void watch_option_sets(int count, Builds builds);
