// The generator's limits on processor time, memory and stack. Only a program can link them.
//
// A limit may be reached within Clang, from where no exception can be thrown. So the process prints
// a message that names the work and the limit, and exits with status 1. It does the same whenever
// an allocation fails, as under `ulimit -v`.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

namespace kernelbind::os {

/// For messages: "blas.cl" and "parsing".
struct Work {
  std::string_view subject;
  std::string_view activity;
};

/// Limits processor time for as long as it lives. Other programs' time never counts. A thread has
/// one at a time.
class TimeLimit {
public:
  enum class Clock { Thread, Process };

  TimeLimit(Work work, std::size_t seconds, Clock clock = Clock::Thread);
  ~TimeLimit();

private:
  struct Timer;
  std::unique_ptr<Timer> timer_;
};

struct Limits {
  std::size_t seconds = 0;
  /// What the work may add to the process's memory. Work that runs at the same time shares the sum.
  std::size_t memory_bytes = 0;
  std::size_t stack_bytes = 0;
};

/// The thread of run_limited().
class Worker {
public:
  /// Makes run_limited() return, without unwinding through code that is not built for exceptions.
  /// The thread sleeps until the process ends, and what it holds is not freed.
  [[noreturn]] void abandon();

protected:
  Worker() = default;
};

/// Runs `function` on a thread of its own, waits for it, and throws what it throws.
void run_limited(Work work, const Limits &limits, const std::function<void(Worker &)> &function);

/// Ends the process as a failed `new` does.
[[noreturn]] void exit_out_of_memory();

} // namespace kernelbind::os
