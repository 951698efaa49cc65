#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#include "contest.h"

#include <CL/opencl.hpp>
#include <boost/compute/command_queue.hpp>

Runner kernel_functor(const contest &c) {
  // By reference, which spares the functor a retain and a release for each.
  using B = const cl::Buffer &;
  using I = cl_int;
  using F = cl_float;
  using L = cl_long;
  const cl::Kernel kernel(c.kernel, true);
  cl::KernelFunctor<B, B, I> few(kernel);
  cl::KernelFunctor<B, B, B, B, B, B, B, B, B, B, B, B, I, I, I, I, I, F, F, F, F, L, L, L, L> many(
      kernel);
  cl::CommandQueue queue(c.queue, true);
  const cl::EnqueueArgs how(queue, cl::NDRange(1));
  const auto buffers =
      wrap_buffers<cl::Buffer>(c, [](cl_mem raw) { return cl::Buffer(raw, true); });
  return [=]() mutable {
    for_each_launch(
        c, buffers, [&](auto *b, I n) { few(how, FEW_ARGUMENTS(b, n)); },
        [&](auto *b, I n, I i, F f, L l) { many(how, MANY_ARGUMENTS(b, n, i, f, l)); });
  };
}

Runner boost_compute(const contest &c) {
  namespace compute = boost::compute;
  compute::kernel kernel(c.kernel);
  compute::command_queue queue(c.queue);
  const auto buffers =
      wrap_buffers<compute::buffer>(c, [](cl_mem raw) { return compute::buffer(raw); });
  return [=]() mutable {
    const auto launch = [&](const auto &...arguments) {
      // set_args() would copy each buffer.
      size_t index = 0;
      (kernel.set_arg(index++, arguments), ...);
      queue.enqueue_1d_range_kernel(kernel, 0, 1, 0);
    };
    for_each_launch(
        c, buffers, [&](auto *b, cl_int n) { launch(FEW_ARGUMENTS(b, n)); },
        [&](auto *b, cl_int n, cl_int i, cl_float f, cl_long l) {
          launch(MANY_ARGUMENTS(b, n, i, f, l));
        });
  };
}
