#include "core/trace/trace.hpp"

#include "core/device/events.hpp"
#include "core/device/exit.hpp"
#include "core/device/hooks.hpp"
#include "core/trace/file.hpp"
#include "core/trace/session.hpp"
#include "os/exit.hpp"
#include "os/process.hpp"
#include "support/immortal.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <system_error>

struct kb_trace_span {
  std::shared_ptr<kernelbind::trace::Session> session;
  kernelbind::trace::OpenSpan open;
};

namespace kernelbind::trace {

std::atomic<bool> recording{false};

namespace {

struct State {
  /// Held through a start or a stop, and taken before `mutex`.
  std::mutex switching;
  std::mutex mutex;
  /// The latest session. It is kept after its end, for its summary.
  std::shared_ptr<Session> session;
  /// What the environment asked for. The file is opened at first use, so that a program that only
  /// links the runtime leaves an earlier trace alone.
  bool start_on_use = false;
  std::optional<std::string> path, summary_path;
};

State &trace_state() { return immortal<State>(); }

/// A forked child has none of the driver's threads, and must not write to its parent's file.
bool forked = false;

/// A launch may build, and a build is not the launch's overhead.
thread_local Time last_span_end = 0;

std::shared_ptr<Session> latest_session() {
  if (forked)
    return nullptr;
  const std::lock_guard lock(trace_state().mutex);
  return trace_state().session;
}

/// Null while the trace is off.
std::shared_ptr<Session> active_session() {
  if (!on())
    return nullptr;
  const std::lock_guard lock(trace_state().mutex);
  if (trace_state().start_on_use) {
    try {
      trace_state().session = std::make_shared<Session>(trace_state().path);
    } catch (const Error &error) {
      throw error.about("KERNELBIND_TRACE");
    }
    trace_state().start_on_use = false;
  }
  return on() ? trace_state().session : nullptr;
}

/// Trouble with the trace must not undo a command that is already in its queue.
void ignore_failure(auto action) noexcept {
  try {
    action();
  } catch (const std::exception &) {
  }
}

kb_trace_span *begin_span(std::string_view category, std::string_view name,
                          cl_command_queue queue) noexcept {
  std::unique_ptr<kb_trace_span> begun;
  ignore_failure([&] {
    if (const auto session = active_session()) {
      auto span = std::make_unique<kb_trace_span>(
          kb_trace_span{session, {{std::string(category), std::string(name)}}});
      session->begin(span->open, queue);
      begun = std::move(span);
    }
  });
  return begun.release();
}

/// Returns the session that it ended, if any. The caller holds `switching`.
std::shared_ptr<Session> stop() {
  std::shared_ptr<Session> session;
  {
    const std::lock_guard lock(trace_state().mutex);
    trace_state().start_on_use = false;
    if (recording.exchange(false))
      session = trace_state().session;
  }
  if (session) {
    if (!is_exiting())
      session->release(nullptr);
    session->close();
  }
  return session;
}

void write_summary(const std::string &path, const std::string &table) {
  if (path == "-") {
    std::fputs(table.c_str(), stderr);
    return;
  }
  // It is never closed, so that the process's other runtimes do not write over it.
  const ClaimedFile &claimed = immortal<ClaimedFile>() = claim_file(path);
  if (claimed.error || !claimed.file.write(table))
    throw std::system_error(claimed.error ? claimed.error : os::last_error(),
                            "cannot write the summary to '" + claimed.path + "'");
}

std::optional<std::string> path_from(const char *variable) {
  const char *pattern = os::trusted_variable(variable);
  return pattern && *pattern ? std::optional(expand_path(pattern)) : std::nullopt;
}

/// Records the commands of `context` that have finished, and lets go of all its events.
void release_events(cl_context context) noexcept {
  if (const auto session = latest_session())
    ignore_failure([&] { session->release(context); });
}

[[gnu::constructor]] void initialise() {
  hooks.queue_properties = []() -> cl_command_queue_properties {
    return on() ? CL_QUEUE_PROFILING_ENABLE : 0;
  };
  hooks.release_traced_events = release_events;
  os::on_fork_in_child([] {
    forked = true;
    recording = false;
  });
  trace_state().path = path_from("KERNELBIND_TRACE");
  trace_state().summary_path = path_from("KERNELBIND_TRACE_SUMMARY");
  recording = trace_state().start_on_use = trace_state().path || trace_state().summary_path;
}

/// Runs after every exit handler, and after the destructors of whatever links the runtime.
[[gnu::destructor]] void end_at_exit() {
  // A thread that Windows has ended never gives its lock back.
  if (os::has_exit_ended_threads() &&
      (!std::unique_lock(trace_state().mutex, std::try_to_lock) ||
       (trace_state().session && trace_state().session->is_busy()))) {
    std::fputs("kernelbind: the trace is cut short, as exit ended a thread that was writing it\n",
               stderr);
    return;
  }
  const std::shared_ptr<Session> session = latest_session();
  if (!session)
    return;
  const bool running = recording.exchange(false);
  try {
    session->close();
    if (trace_state().summary_path)
      write_summary(*trace_state().summary_path, format_table(session->totals()));
    if (running)
      session->check();
  } catch (const std::exception &error) {
    // No caller is left to tell, and a short trace must not pass for a whole one.
    std::fprintf(stderr, "kernelbind: %s\n", error.what());
  }
}

Kind kind_of(cl_event event) {
  switch (info<cl_command_type>(event, CL_EVENT_COMMAND_TYPE)) {
  case CL_COMMAND_NDRANGE_KERNEL:
  case CL_COMMAND_TASK:
  case CL_COMMAND_NATIVE_KERNEL:
    return Kind::kernel;
  case CL_COMMAND_MARKER:
  case CL_COMMAND_BARRIER:
    return Kind::marker;
  default:
    return Kind::transfer;
  }
}

} // namespace

Time begin_command() {
  active_session();
  return now();
}

void record(const Command &command, std::shared_ptr<const HostWork> work) noexcept {
  const Time enqueued = now();
  const Time began = command.began ? std::max(command.began, last_span_end) : 0;
  ignore_failure([&] {
    if (const auto session = active_session())
      session->record(command, {began, enqueued}, std::move(work));
  });
}

Span::Span(std::string_view category, std::string_view name, cl_command_queue queue) noexcept
    : span_(begin_span(category, name, queue)) {}

Span::~Span() { kb_end_trace_span(span_); }

void Span::note(std::string_view key, std::string_view value) noexcept {
  if (span_)
    ignore_failure([&] { span_->open.slice.details.text(key, value); });
}

void flush() noexcept {
  if (const auto session = on() ? latest_session() : nullptr)
    ignore_failure([&] { session->collect(); });
}

} // namespace kernelbind::trace

using namespace kernelbind;
using namespace kernelbind::trace;

cl_int kb_start_trace(const char *path) {
  return guard(__func__, [&] {
    if (forked)
      fail(CL_INVALID_OPERATION, "a forked process cannot trace until it execs");
    const std::lock_guard switching(trace_state().switching);
    stop();
    auto session =
        std::make_shared<Session>(path ? std::optional(expand_path(path)) : std::nullopt);
    {
      const std::lock_guard lock(trace_state().mutex);
      trace_state().session.swap(session);
      recording = true;
    }
    hooks.drop_stale_launchers();
  });
}

cl_int kb_stop_trace() {
  return guard(__func__, [] {
    if (forked)
      return;
    const std::lock_guard switching(trace_state().switching);
    if (const auto session = stop())
      session->check();
  });
}

cl_int kb_flush_trace() {
  return guard(__func__, [] {
    if (const auto session = active_session()) {
      if (!is_exiting())
        session->collect();
      session->check();
    }
  });
}

cl_bool kb_is_tracing() { return on(); }

cl_int kb_get_trace_summary(kb_trace_total *totals, size_t capacity, size_t *count) {
  return guard(__func__, [&] {
    require(count, "count");
    *count = 0;
    if (capacity > 0)
      require(totals, "totals");
    if (!is_exiting())
      flush();
    if (const auto session = latest_session()) {
      const std::vector<kb_trace_total> all = session->totals();
      std::copy_n(all.begin(), std::min(capacity, all.size()), totals);
      *count = all.size();
    }
  });
}

kb_trace_span *kb_begin_trace_span(const char *category, const char *name) {
  return on() ? begin_span(category ? category : "", name ? name : "", nullptr) : nullptr;
}

void kb_note_trace_span(kb_trace_span *span, const char *key, const char *value) {
  if (span)
    ignore_failure([&] { span->open.slice.details.text(key ? key : "", value ? value : ""); });
}

void kb_end_trace_span(kb_trace_span *span) {
  const std::unique_ptr<kb_trace_span> owner(span);
  if (!span || forked)
    return;
  ignore_failure([&] { span->session->end(span->open); });
  last_span_end = now();
}

cl_int kb_trace_command(const char *name, cl_event event, const cl_event *wait,
                        cl_uint wait_count) {
  if (!on())
    return CL_SUCCESS;
  return guard(__func__, [&] {
    require(name, "name");
    require(event, "event", CL_INVALID_EVENT);
    const auto handle = info<cl_command_queue>(event, CL_EVENT_COMMAND_QUEUE);
    if (!handle)
      fail(CL_INVALID_EVENT, "a user event is no command; use a span");
    const std::shared_ptr<Queue> queue = find_queue(handle);
    begin_command();
    record({.kind = kind_of(event),
            .name = name,
            .queue = handle,
            .event = event,
            .wait = event_list(wait, wait_count)});
  });
}

cl_int kb_set_trace_queue_name(cl_command_queue queue, const char *name) {
  return guard(__func__, [&] {
    if (const auto session = active_session()) {
      require(name, "name");
      session->name_queue(find_queue(queue)->handle(), name);
    }
  });
}
