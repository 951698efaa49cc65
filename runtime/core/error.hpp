// Inside the runtime a failure is an exception. guard() turns it into a status at the C boundary.
#pragma once

#include <kernelbind/base.h>

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace kernelbind::core {

class Error : public std::runtime_error {
public:
  /// `details` is long text, such as a build log, to show under the one-line `message`.
  Error(cl_int status, const std::string &message, std::string details = {})
      : std::runtime_error(message), status_(status), details_(std::move(details)) {}

  cl_int status() const { return status_; }
  const std::string &details() const { return details_; }

  /// The same failure, with "`subject`: " ahead of its message.
  Error about(const std::string &subject) const {
    return {status_, subject + ": " + what(), details_};
  }

private:
  cl_int status_;
  std::string details_;
};

/// A failure that is this thread's last error already.
struct RecordedError {};

namespace detail {
inline void append(std::string &text, std::string_view part) { text += part; }
inline void append(std::string &text, char part) { text += part; }
void append(std::string &text, std::integral auto part) { text += std::to_string(part); }
} // namespace detail

/// Joins strings, characters and integers.
std::string concat(const auto &...parts) {
  std::string text;
  (detail::append(text, parts), ...);
  return text;
}

/// Throws an Error whose message is the joined `parts`. The status's name is added later.
[[noreturn, gnu::cold, gnu::noinline]] void fail(cl_int status, const auto &...parts) {
  throw Error(status, concat(parts...));
}

[[noreturn, gnu::cold]] void fail_call(cl_int status, const char *call);

/// Throws "`call` failed" unless `status` is CL_SUCCESS.
inline void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) [[unlikely]]
    fail_call(status, call);
}

/// Throws "`name` is null" if `pointer` is.
inline void require(const void *pointer, const char *name, cl_int status = CL_INVALID_VALUE) {
  if (!pointer) [[unlikely]]
    fail(status, name, " is null");
}

/// Makes the exception being handled this thread's last error, and returns its status. The text is
/// "`function`: message (STATUS_NAME)", then the details. `function` may be null.
[[gnu::cold]] cl_int record_exception(const char *function) noexcept;

/// The body of a public function that returns a status: `return guard(__func__, [&] { ... });`
cl_int guard(const char *function, auto &&body) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return record_exception(function);
  }
}

/// The body of a public function that returns a pointer, or null on failure.
auto guard_pointer(const char *function, auto &&body) noexcept {
  decltype(body()) result = nullptr;
  guard(function, [&] { result = body(); });
  return result;
}

} // namespace kernelbind::core
