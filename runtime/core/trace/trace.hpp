// What the rest of the runtime tells the trace.
#pragma once

#include "core/trace/command.hpp"

#include <memory>

namespace kernelbind::trace {

KB_VISIBILITY("hidden") extern std::atomic<bool> recording;

/// While the trace is off, this test is its only cost.
inline bool on() noexcept { return recording.load(std::memory_order_relaxed); }

/// Call when on(), before preparing a command. Throws the runtime's error if the file that
/// KERNELBIND_TRACE names cannot be written.
Time begin_command();

/// Call straight after the enqueue and before any wait, as the time since `began` is reported as
/// the host's overhead. `work` is for a command that the host carries out: its event is then a user
/// event, to be set after `work` is filled in, or null if that has been done, and `began` may be
/// zero.
void record(const Command &command, std::shared_ptr<const HostWork> work = nullptr) noexcept;

/// Host work, from construction to destruction. It does nothing while the trace is off.
class Span {
public:
  /// With a `queue` it is shown with that queue's commands, else in the calling thread's row.
  Span(std::string_view category, std::string_view name, cl_command_queue queue = nullptr) noexcept;
  Span(const Span &) = delete;
  Span &operator=(const Span &) = delete;
  ~Span();

  /// Adds a detail, such as "from": "cache".
  void note(std::string_view key, std::string_view value) noexcept;

private:
  kb_trace_span *span_;
};

/// Writes out all that has finished. Call it at exit while drivers still work: the trace ends
/// later, when they can no longer be asked for times.
void flush() noexcept;

} // namespace kernelbind::trace
