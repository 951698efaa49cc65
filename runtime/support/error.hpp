// Inside the core and the layers a failure is an exception. At the C boundary, guard() turns it
// into a status and the thread's last error, which it sets through the public kb_set_last_error().
#pragma once

#include "support/strings.hpp"

#include <kernelbind/error.hpp>
#include <kernelbind/layer.h>

#include <utility>

namespace kernelbind {

/// A failure whose text guard() has yet to complete with a subject and the status's name. The text
/// of a plain kb::error, such as check(status) throws for a kb_ function, is complete already.
class Error : public kb::error {
public:
  /// `details` is long text, such as a build log, to show under the one-line `message`.
  Error(cl_int status, const std::string &message, std::string details = {})
      : kb::error(status, message), details_(std::move(details)) {}

  const std::string &details() const { return details_; }

  /// The same failure, with "`subject`: " ahead of its message.
  Error about(const std::string &subject) const {
    return {status(), concat(subject, ": ", what()), details_};
  }

private:
  std::string details_;
};

/// Throws an Error whose message is the joined `parts`.
[[noreturn, gnu::cold, gnu::noinline]] void fail(cl_int status, const auto &...parts) {
  throw Error(status, concat(parts...));
}

/// What follows "`call` failed" in this library's messages. Set it only while there is one thread.
inline const char *failed_call_advice = "";

[[noreturn, gnu::cold, gnu::noinline]] inline void fail_call(cl_int status, const char *call) {
  fail(status, call, " failed", failed_call_advice);
}

using kb::detail::check;

/// Throws "`call` failed" unless the status of an OpenCL function is CL_SUCCESS.
inline void check(cl_int status, const char *call) {
  if (status != CL_SUCCESS) [[unlikely]]
    fail_call(status, call);
}

/// Throws "`name` is null" if `pointer` is.
inline void require(const void *pointer, const char *name, cl_int status = CL_INVALID_VALUE) {
  if (!pointer) [[unlikely]]
    fail(status, name, " is null");
}

/// The exception being handled, with its complete text: "`subject`: message (STATUS_NAME)", then
/// the details. `subject` may be null.
[[gnu::cold]] inline kb::error current_error(const char *subject) {
  const auto complete = [&](cl_int status, const char *message, std::string_view details = {}) {
    const std::string_view name = kb_status_name(status);
    return kb::error(status,
                     concat(subject ? subject : "", subject ? ": " : "", message, " (",
                            name.starts_with("CL_") ? concat(name) : concat("status ", status), ')',
                            details.empty() ? "" : "\n", details));
  };
  try {
    throw;
  } catch (const Error &error) {
    return complete(error.status(), error.what(), error.details());
  } catch (const kb::error &error) {
    return error;
  } catch (const std::bad_alloc &) {
    return complete(CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception &error) {
    return complete(CL_OUT_OF_RESOURCES, error.what());
  } catch (...) {
    return complete(CL_OUT_OF_RESOURCES, "an unknown exception was thrown");
  }
}

/// Makes current_error() this thread's last error, and returns its status. `subject` is a C string,
/// or a function that makes a std::string only when there is a failure.
[[gnu::cold]] cl_int record_exception(auto subject) noexcept {
  try {
    const auto record = [](const kb::error &error) {
      return kb_set_last_error(error.status(), error.what());
    };
    if constexpr (std::invocable<decltype(subject)>)
      return record(current_error(subject().c_str()));
    else
      return record(current_error(subject));
  } catch (const std::bad_alloc &) {
    return kb_set_last_error(CL_OUT_OF_HOST_MEMORY, nullptr);
  }
}

/// The body of a public function that returns a status: `return guard(__func__, [&] { ... });`
cl_int guard(auto subject, auto &&body) noexcept {
  try {
    body();
    return CL_SUCCESS;
  } catch (...) {
    return record_exception(subject);
  }
}

/// The body of a public function that returns a pointer, or null on failure.
auto guard_pointer(auto subject, auto &&body) noexcept {
  decltype(body()) result = nullptr;
  guard(subject, [&] { result = body(); });
  return result;
}

} // namespace kernelbind
