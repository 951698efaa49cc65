// Runs a function as a kernel, and compares its result.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdio>

inline int failures = 0;

inline sycl::queue &test_queue() {
  static sycl::queue queue;
  return queue;
}

template <class Function>
long on_device(const Function &function) {
  sycl::buffer<long> result(1);
  test_queue().submit([&](sycl::handler &group) {
    sycl::accessor out(result, group, sycl::write_only);
    group.single_task([=] { out[0] = function(); });
  });
  return sycl::host_accessor(result)[0];
}

template <class Function>
void expect(long expected, const Function &function, const char *file = __builtin_FILE(),
            int line = __builtin_LINE()) {
  const long host = function(), device = on_device(function);
  if (host == expected && device == expected)
    return;
  std::printf("%s:%d: expected %ld; the host gave %ld, and the device %ld\n", file, line, expected,
              host, device);
  ++failures;
}
