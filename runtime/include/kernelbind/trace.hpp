// The trace, from C++. Start and stop it with the functions of trace.h.
#ifndef KERNELBIND_TRACE_HPP
#define KERNELBIND_TRACE_HPP

#include <kernelbind/error.hpp>
#include <kernelbind/trace.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace kb {

/// Shows the host's work in the trace, from construction to destruction.
class trace_span {
public:
  [[nodiscard]] trace_span(const char *category, const char *name) noexcept
      : span_(kb_begin_trace_span(category, name)) {}

  /// False while the trace is off, so that details need not be worked out.
  explicit operator bool() const noexcept { return span_ != nullptr; }

  /// Adds a detail.
  void note(const char *key, const char *value) noexcept {
    kb_note_trace_span(span_.get(), key, value);
  }
  void note(const char *key, const std::string &value) noexcept { note(key, value.c_str()); }
  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  void note(const char *key, Number value) {
    if (span_)
      note(key, std::to_string(value));
  }

private:
  struct end {
    void operator()(kb_trace_span *span) const noexcept { kb_end_trace_span(span); }
  };
  std::unique_ptr<kb_trace_span, end> span_;
};

using trace_total = kb_trace_total;

/// The totals of what has finished, the most device time first.
inline std::vector<trace_total> trace_summary() {
  std::vector<trace_total> totals;
  for (size_t count = 0;; totals.resize(count)) {
    detail::check(kb_get_trace_summary(totals.data(), totals.size(), &count));
    if (count == totals.size())
      return totals;
  }
}

} // namespace kb

#endif
