#pragma once

#include "support/platform.hpp"

#include <sycl/sycl.hpp>

#include <vector>

namespace kernelbind::test {

inline sycl::queue &shared_queue() {
  static sycl::queue queue(
      [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  return queue;
}

/// What `count` zeros become after `command(handler, accessor)`.
template <class T, class Command>
std::vector<T> device_results(std::size_t count, const Command &command) {
  std::vector<T> results(count);
  {
    sycl::buffer<T> memory(results.data(), count);
    shared_queue().submit([&](sycl::handler &h) { command(h, sycl::accessor(memory, h)); });
  }
  shared_queue().wait_and_throw();
  return results;
}

template <class F>
void check_refused(sycl::errc code, const std::string &message, const F &action) {
  try {
    action();
    FAIL("nothing was refused, where this was expected: " << message);
  } catch (const sycl::exception &error) {
    CAPTURE(error.what());
    CHECK(error.code() == code);
    CHECK(std::string(error.what()).find(message) != std::string::npos);
  }
}

} // namespace kernelbind::test
