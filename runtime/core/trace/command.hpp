// What the trace is told of a command.
#pragma once

#include <kernelbind/launch.h>
#include <kernelbind/trace.h>

#include <atomic>
#include <chrono>
#include <span>
#include <string_view>

namespace kernelbind::trace {

/// Nanoseconds on the host's steady clock.
using Time = std::int64_t;

inline Time now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

enum class Kind : std::uint8_t { kernel, transfer, marker };

/// A command that was enqueued. Nothing in it need outlive record().
struct Command {
  Kind kind = Kind::marker;
  std::string_view name = {};    ///< a kernel's wrapper name, or "write", "read", "copy"...
  std::string_view module = {};  ///< kernels only
  std::string_view options = {}; ///< a launch's
  cl_command_queue queue = nullptr;
  cl_event event = nullptr;            ///< required; the trace takes a reference of its own
  std::span<const cl_event> wait = {}; ///< as the caller gave it, events of other contexts too
  kb_range global = {}, local = {}, offset = {};
  std::size_t bytes = 0; ///< transfers only
  Time began = 0;        ///< from begin_command()
};

/// When the host did the work of a command, such as a staged transfer.
struct HostWork {
  std::atomic<Time> start = 0, end = 0;
};

} // namespace kernelbind::trace
