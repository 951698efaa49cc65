// The trace, from C++. KERNELBIND_TRACE gives one without any of these calls.
#ifndef KERNELBIND_TRACE_HPP
#define KERNELBIND_TRACE_HPP

#include <kernelbind/event.hpp>
#include <kernelbind/trace.h>

#include <string>
#include <type_traits>
#include <vector>

KB_BEGIN_NAMES
namespace kb {

/// Starts a new trace and summary; without a `path`, only the summary. Call it before making
/// queues.
inline void start_trace(const char *path = nullptr) { detail::check(kb_start_trace(path)); }
inline void start_trace(const std::string &path) { start_trace(path.c_str()); }

/// Ends the trace, without waiting for commands. Throws if a part of it could not be written.
inline void stop_trace() { detail::check(kb_stop_trace()); }

/// Writes out all that has finished.
inline void flush_trace() { detail::check(kb_flush_trace()); }

inline bool is_tracing() noexcept { return kb_is_tracing(); }

/// Names a queue's row in the present trace.
inline void set_trace_queue_name(detail::any<cl_command_queue> which, const std::string &name) {
  detail::check(kb_set_trace_queue_name(which.raw, name.c_str()));
}

/// Shows a command that you or another library has just enqueued, and the events that it waits for.
template <class... Events>
void trace_command(const char *name, detail::any<cl_event> command, const Events &...waits) {
  detail::wait_list list;
  (list.add(waits), ...);
  detail::check(kb_trace_command(name, command.raw, list.data(), list.size()));
}

/// Shows the host's work in the trace, from construction to destruction.
class trace_span {
public:
  [[nodiscard]] trace_span(const char *category, const char *name) noexcept
      : span_(kb_begin_trace_span(category, name)) {}
  trace_span(trace_span &&other) noexcept : span_(std::exchange(other.span_, nullptr)) {}
  trace_span &operator=(trace_span other) noexcept {
    std::swap(span_, other.span_);
    return *this;
  }
  ~trace_span() { kb_end_trace_span(span_); }

  /// False while the trace is off, so that details need not be worked out.
  explicit operator bool() const noexcept { return span_ != nullptr; }

  /// Adds a detail.
  void note(const char *key, const char *value) noexcept { kb_note_trace_span(span_, key, value); }
  void note(const char *key, const std::string &value) noexcept { note(key, value.c_str()); }
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  void note(const char *key, Number value) {
    if (span_)
      note(key, std::to_string(value));
  }

private:
  kb_trace_span *span_;
};

using trace_total = kb_trace_total;

/// The totals of what has finished, the most device time first.
inline std::vector<trace_total> get_trace_summary() {
  std::vector<trace_total> totals;
  for (size_t count = 0;; totals.resize(count)) {
    detail::check(kb_get_trace_summary(totals.data(), totals.size(), &count));
    if (count == totals.size())
      return totals;
  }
}

} // namespace kb
KB_END_NAMES

#endif
