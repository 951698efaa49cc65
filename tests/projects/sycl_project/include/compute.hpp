#pragma once

#include <sycl/sycl.hpp>

template <class Function>
int compute(int first, Function function) {
  sycl::queue queue;
  int *value = sycl::malloc_device<int>(1, queue);
  queue.single_task([=] { *value = function(first); }).wait();
  int result = 0;
  queue.copy(value, &result, 1).wait();
  sycl::free(value, queue);
  return result;
}
