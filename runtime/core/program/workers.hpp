// Threads for builds. There is at most one a core, and none while there is nothing to do.
#pragma once

#include <functional>

namespace kernelbind {

/// For work that saves time but is not needed: it may never run, and what it throws is dropped.
void run_in_background(std::function<void()> job);

/// For exit: drops the jobs that have not started, waits for the others, and takes no more.
void stop_background_work();

} // namespace kernelbind
