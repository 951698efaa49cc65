// Launches in bulk. Each prints its figures, and throws if a result is wrong.
#pragma once

/// The process's size.
long resident_kib();

/// 8 threads of 100,000 launches, on one queue and on a queue each.
void launch_from_threads();

/// The process's size over a million launches.
void watch_memory();

/// The process's size as it launches once with each of `count` sets of options. The driver builds
/// each. Unless `changes_code`, only two differ after preprocessing, which spares PoCL most work.
void watch_option_sets(int count, bool changes_code);
