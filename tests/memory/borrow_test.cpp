// The objects of opencl.hpp and Boost.Compute work wherever kernelbind's do.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <boost/compute/command_queue.hpp>

#include "support/catch.hpp"

#include "accumulate.kb.hpp"

using Ints = std::vector<int>;

TEST_CASE("objects of opencl.hpp are borrowed") {
  const cl::Context context{cl::Device(kb_default_device(), true)};
  const cl::CommandQueue queue(context);
  const cl::Buffer theirs(context, CL_MEM_READ_WRITE, 3 * sizeof(int));
  {
    cl::Event filled;
    queue.enqueueFillBuffer(theirs, 7, 0, 3 * sizeof(int), nullptr, &filled);
    const kb::buffer<int> ours = kb::borrow<int>(theirs, queue);
    CHECK(ours.handle() == theirs());
    CHECK(ours.read(kb::transfer().after(filled, std::vector{filled})) == Ints{7, 7, 7});
    CHECK(kb::launch(1).on(queue).raw().queue == queue());
    CHECK(kb::queue(context).context() == kb::borrow<kb::context>(context));
  }
  const cl::Buffer unused(context, CL_MEM_READ_WRITE, 4);
  {
    const auto ours = kb::borrow<const int>(unused);
    CHECK(unused.getInfo<CL_MEM_REFERENCE_COUNT>() == 2);
  }
  CHECK(unused.getInfo<CL_MEM_REFERENCE_COUNT>() == 1);

  const cl::Image2D image(context, CL_MEM_READ_WRITE, {CL_RGBA, CL_FLOAT}, 4, 3);
  CHECK(kb::borrow<kb::image2d>(image, queue).height() == 3);
  const cl::Sampler sampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
  CHECK(kb::borrow<kb::sampler>(sampler).handle() == sampler());
  kb::release_context(context);
}

TEST_CASE("a kernel takes a cl::Buffer as it is") {
  const cl::Context context{cl::Device(kb_default_device(), true)};
  const cl::CommandQueue queue(context);
  const auto buffer_of = [&](Ints values) {
    return cl::Buffer(queue, values.begin(), values.end(), false);
  };
  const kb::launch how = kb::launch(2).on(queue);
  const cl::Buffer sum = buffer_of({0, 0});
  // A driver may give each of these the handle of the one before.
  for (int i = 1; i <= 3; ++i)
    accumulate::add(how, buffer_of({i, 0}), sum).wait();

  accumulate::add_args named;
  named.x = buffer_of({0, 10});
  named.sum = sum;
  const kb::bound bound = accumulate::add.bind(buffer_of({100, 200}), sum);
  accumulate::add.with(how, named);
  bound(how);
  CHECK(kb::borrow<int>(sum, queue).read() == Ints{106, 210});
  kb::release_context(context);
}

TEST_CASE("objects of Boost.Compute are borrowed") {
  namespace compute = boost::compute;
  const compute::device device(kb_default_device());
  const compute::context context(device);
  compute::command_queue queue(context, device);
  const Ints values{1, 2, 3};
  kb::buffer<int> ours;
  {
    const compute::buffer theirs(context, 3 * sizeof(int));
    kb::wait(queue.enqueue_write_buffer_async(theirs, 0, theirs.size(), values.data()));
    ours = kb::borrow<int>(theirs, queue);
    accumulate::add(kb::launch(2).on(queue), theirs, theirs);
  }
  CHECK(ours.read() == Ints{2, 4, 3});
  CHECK(ours.queue().handle() == queue.get());
  kb::release_context(context);
}
