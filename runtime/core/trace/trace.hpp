// What the rest of the runtime tells the trace.
#pragma once

#include <kernelbind/launch.h>
#include <kernelbind/trace.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace kernelbind::trace {

/// Nanoseconds on the host's steady clock.
using Time = std::int64_t;

Time now() noexcept;

[[gnu::visibility("hidden")]] extern std::atomic<bool> recording;

/// All that the trace costs while it is off.
inline bool on() noexcept { return recording.load(std::memory_order_relaxed); }

/// What to add to the properties of every queue that the runtime makes.
inline cl_command_queue_properties queue_properties() noexcept {
  return on() ? CL_QUEUE_PROFILING_ENABLE : 0;
}

/// Call when on(), before preparing a command. Throws the runtime's error if the file that
/// KERNELBIND_TRACE names cannot be written.
Time begin_command();

enum class Kind : std::uint8_t { kernel, transfer, marker };

/// A command that was enqueued. Nothing in it need outlive record().
struct Command {
  Kind kind = Kind::marker;
  std::string_view name = {};   ///< a kernel's wrapper name, or "write", "read", "copy"...
  std::string_view module = {}; ///< kernels only
  cl_command_queue queue = nullptr;
  cl_event event = nullptr;            ///< required; the trace takes a reference of its own
  std::span<const cl_event> wait = {}; ///< as the caller gave it, events of other contexts too
  kb_range global = {}, local = {}, offset = {};
  std::size_t bytes = 0; ///< transfers only
  Time began = 0;        ///< from begin_command()
};

/// Call straight after the enqueue and before any wait, as the time since `began` is reported as
/// the host's overhead.
void record(const Command &command) noexcept;

/// When the host did the work of a command, such as a staged transfer.
struct HostWork {
  std::atomic<Time> start = 0, end = 0;
};

/// For a command that the host carries out. Its event is a user event, to be set after `work` is
/// filled in, or null if that has been done. `began` may be zero, for no overhead.
void record(const Command &command, std::shared_ptr<const HostWork> work) noexcept;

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

/// Lets go of the events and queues of `context`, after recording those that have finished.
void release_context(cl_context context) noexcept;

/// Writes out all that has finished. Call it at exit while drivers still work: the trace ends
/// later, when they can no longer be asked for times.
void flush() noexcept;

} // namespace kernelbind::trace
