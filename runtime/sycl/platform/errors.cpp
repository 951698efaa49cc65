#include "sycl/platform/errors.hpp"

#include <kernelbind/error.hpp>
#include <sycl/context.hpp>

#include <cstdio>

namespace sycl {
namespace {

class Category final : public std::error_category {
public:
  const char *name() const noexcept override { return "sycl"; }

  std::string message(int code) const override {
    static constexpr const char *names[] = {"success",
                                            "runtime",
                                            "kernel",
                                            "accessor",
                                            "nd_range",
                                            "event",
                                            "kernel_argument",
                                            "build",
                                            "invalid",
                                            "memory_allocation",
                                            "platform",
                                            "profiling",
                                            "feature_not_supported",
                                            "kernel_not_supported",
                                            "backend_mismatch"};
    return std::string("SYCL error: ") +
           (code >= 0 && code < std::ssize(names) ? names[code] : "unknown");
  }
};

errc code_for(cl_int status) {
  switch (status) {
  case CL_BUILD_PROGRAM_FAILURE:
  case CL_COMPILER_NOT_AVAILABLE:
  case CL_INVALID_BINARY:
  case CL_INVALID_BUILD_OPTIONS:
  case CL_LINK_PROGRAM_FAILURE:
    return errc::build;
  case CL_INVALID_GLOBAL_OFFSET:
  case CL_INVALID_GLOBAL_WORK_SIZE:
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_WORK_ITEM_SIZE:
    return errc::nd_range;
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
  case CL_OUT_OF_HOST_MEMORY:
    return errc::memory_allocation;
  case CL_INVALID_ARG_SIZE:
  case CL_INVALID_ARG_VALUE:
    return errc::kernel_argument;
  default:
    return errc::runtime;
  }
}

} // namespace

const std::error_category &sycl_category() noexcept {
  // Static objects' destructors may still make errors.
  static const Category *const category = new Category;
  return *category;
}

exception::exception(std::error_code code, const std::string &message)
    : code_(code),
      message_(std::make_shared<std::string>(message.empty() ? code.message() : message)) {}

exception::exception(const context &where, std::error_code code, const std::string &message)
    : exception(code, message) {
  context_ = std::make_shared<context>(where);
}

const char *exception::what() const noexcept { return message_ ? message_->c_str() : ""; }

context exception::get_context() const {
  if (!context_)
    detail::fail(errc::invalid, "the exception has no context");
  return *context_;
}

namespace detail {

void fail(errc code, const char *message) { throw exception(code, message); }

std::exception_ptr translated(const std::exception_ptr &error) try {
  std::rethrow_exception(error);
} catch (const kb::error &own) {
  return std::make_exception_ptr(exception(code_for(own.status()), own.what()));
} catch (...) {
  return error;
}

std::string message_of(const std::exception_ptr &error) try {
  std::rethrow_exception(error);
} catch (const std::exception &known) {
  return known.what();
} catch (...) {
  return "something that is not a std::exception was thrown";
}

void print_error(const char *circumstance, const std::exception_ptr &error) {
  std::fprintf(stderr, "kernelbind: %s: %s\n", circumstance, message_of(error).c_str());
}

} // namespace detail
} // namespace sycl
