// Counts what the runtime asks of the loader and the heap. Each call is passed on.
#pragma once

#include <atomic>
#include <string_view>

namespace kernelbind::test::spy {

extern std::atomic<int> arguments_set, launches, builds, flushes, markers;
/// Stays zero on Windows, where a DLL does not use the program's operator new.
extern thread_local int allocations;

/// An extension to leave out of what devices report, or "".
extern std::string_view hidden_extension;

/// Whether build logs are overwritten with question marks.
extern bool hides_logs;

/// Runs once, inside this thread's next clEnqueueNDRangeKernel, as a driver's callback may.
extern thread_local void (*inside_next_launch)();

/// Unless zero, this thread's next clEnqueueNDRangeKernel fails with it, and likewise
/// clBuildProgram.
extern thread_local int next_launch_status, next_build_status;

/// How many of this thread's next queries of CL_MEM_MAP_COUNT find one mapping too many.
extern thread_local int stale_map_counts;

/// Unless zero, each of this thread's calls of clSetKernelArg fails with it.
extern thread_local int argument_status;

/// The events that this thread's last clEnqueueNDRangeKernel was to wait for.
extern thread_local unsigned last_wait_count;

/// How much `counter` grows during `action`.
template <class Counter, class Action>
int growth(const Counter &counter, Action action) {
  const int before = counter;
  action();
  return counter - before;
}

} // namespace kernelbind::test::spy
