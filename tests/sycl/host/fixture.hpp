// What the tests of SYCL's host classes share.
#pragma once

#include "support/platform.hpp"

#include <sycl/sycl.hpp>

#include <array>
#include <numeric>

namespace kernelbind::test {

using Ints = std::vector<int>;

inline Ints counting(std::size_t count, int first = 0) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <int N>
Ints contents(sycl::buffer<int, N> &buffer) {
  const sycl::host_accessor all(buffer, sycl::read_only);
  return {all.begin(), all.end()};
}

/// Checks the code and the text of the sycl::exception that `call` must throw.
inline void check_refused(sycl::errc code, const std::string &part,
                          const std::function<void()> &call) {
  try {
    call();
    FAIL_CHECK("nothing was thrown for: " << part);
  } catch (const sycl::exception &error) {
    CHECK_THAT(error.what(), contains(part));
    CHECK(error.code() == code);
  }
}

/// Keeps the messages of asynchronous errors.
struct Errors {
  std::vector<std::string> messages;

  sycl::async_handler handler() {
    return [this](const sycl::exception_list &errors) {
      for (const std::exception_ptr &each : errors)
        try {
          std::rethrow_exception(each);
        } catch (const std::exception &error) {
          messages.emplace_back(error.what());
        }
    };
  }
};

inline bool is_complete(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

/// Of the default device.
bool has_svm();

/// Sets KERNELBIND_SYCL_SHARED for a scope.
struct SharedMemoryForm {
  explicit SharedMemoryForm(const char *form) { setenv("KERNELBIND_SYCL_SHARED", form, 1); }
  SharedMemoryForm(const SharedMemoryForm &) = delete;
  ~SharedMemoryForm() { unsetenv("KERNELBIND_SYCL_SHARED"); }
};

} // namespace kernelbind::test
