// Launches in bulk. Each prints its figures, and throws if a result is wrong.
#pragma once

/// 8 threads of 100,000 launches, on one queue and on a queue each.
void launch_from_threads();

/// The process's size over a million launches.
void watch_memory();
