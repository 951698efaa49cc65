// From the errors of the runtime to those of SYCL.
#pragma once

#include "support/strings.hpp"

#include <sycl/exception.hpp>

namespace sycl::detail {

/// The message is the joined `parts`.
[[noreturn, gnu::cold, gnu::noinline]] void refuse(errc code, const auto &...parts) {
  throw exception(code, kernelbind::concat(parts...));
}

/// A kb::error becomes a sycl::exception with the same text. Anything else stays as it is.
std::exception_ptr translated(const std::exception_ptr &error);
std::string message_of(const std::exception_ptr &error);

/// The body of a public function.
decltype(auto) translating(auto &&body) try { return body(); } catch (...) {
  std::rethrow_exception(translated(std::current_exception()));
}

/// For an error that cannot be thrown.
void print_error(const char *circumstance, const std::exception_ptr &error);

} // namespace sycl::detail
