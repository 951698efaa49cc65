// How the C++ interface fails.
#ifndef KERNELBIND_ERROR_HPP
#define KERNELBIND_ERROR_HPP

// Every C++ header starts here. Unlike #error, a missing file stops the compiler.
#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#include "kernelbind's C++ headers need C++17 or later: compile with -std=c++17"
#endif

#include <kernelbind/base.h>

#include <stdexcept>
#include <string>

KB_BEGIN_NAMES
namespace kb {

/// Every failure of the C++ interface. what() names the cause.
class error : public std::runtime_error {
public:
  error(cl_int status, const std::string &message) : std::runtime_error(message), status_(status) {}

  /// The OpenCL status, such as CL_INVALID_VALUE.
  cl_int status() const noexcept { return status_; }

private:
  cl_int status_;
};

namespace detail {

[[noreturn]] KB_COLD inline void throw_last_error(cl_int status) {
  throw error(status, kb_last_error());
}

[[noreturn]] KB_COLD inline void fail(cl_int status, const std::string &cause) {
  throw error(status, cause + " (" + kb_status_name(status) + ")");
}

/// Checks the status of a kb_ function.
inline void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw_last_error(status);
}

/// Checks the result of a kb_ function that returns null on failure.
template <class T>
T *check_result(T *result) {
  if (!result)
    throw_last_error(kb_last_status());
  return result;
}

/// Checks the status of an OpenCL function.
inline void check_opencl(cl_int status, const char *doing) {
  if (status != CL_SUCCESS)
    fail(status, std::string("cannot ") + doing);
}

} // namespace detail
} // namespace kb
KB_END_NAMES

#endif
