// Drivers compile, load and allocate at a kernel's first launch, and only a real launch makes them
// do so. A warm-up is a real launch that writes to copies of its memory, so it changes nothing.
#include "core/device/banks.hpp"
#include "core/launch/arguments.hpp"
#include "core/launch/bound.hpp"
#include "core/launch/launch.hpp"
#include "core/launch/submit.hpp"
#include "core/program/module.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

void copy_and_wait(const Queue &queue, auto &&enqueue) {
  submit(queue, {.blocking = true}, {.kind = trace::Kind::transfer, .name = "warm-up copy"},
         enqueue);
}

Ref<cl_mem> new_buffer(const Queue &queue, size_t bytes) {
  return banks::create_buffer(queue.device().driver, queue.context().handle(), CL_MEM_READ_WRITE,
                              bytes, nullptr);
}

Ref<cl_mem> copy_of_buffer(cl_mem buffer, const Queue &queue) {
  const auto bytes = info<size_t>(buffer, CL_MEM_SIZE);
  Ref<cl_mem> copy = new_buffer(queue, bytes);
  if (queue.device().driver.binds_buffers_late) {
    copy_and_wait(queue, [&](cl_uint count, const cl_event *wait, cl_event *event) {
      *event = banks::mark_turn(queue, {wait, count}).detach();
    });
    banks::copy(queue, buffer, 0, copy.get(), 0, bytes);
    return copy;
  }
  copy_and_wait(queue, [&](auto... rest) {
    check(clEnqueueCopyBuffer(queue.handle(), buffer, copy.get(), 0, 0, bytes, rest...),
          "clEnqueueCopyBuffer");
  });
  return copy;
}

/// `storage` receives the buffer under a buffer image.
Ref<cl_mem> copy_of_image(cl_mem image, const Queue &queue, Ref<cl_mem> &storage) {
  const auto size = [&](cl_image_info name) { return info<size_t>(ImageOf{image}, name); };
  const auto format = info<cl_image_format>(ImageOf{image}, CL_IMAGE_FORMAT);
  cl_image_desc shape{};
  shape.image_type = info<cl_mem_object_type>(image, CL_MEM_TYPE);
  shape.image_width = size(CL_IMAGE_WIDTH);
  shape.image_height = size(CL_IMAGE_HEIGHT);
  shape.image_depth = size(CL_IMAGE_DEPTH);
  shape.image_array_size = size(CL_IMAGE_ARRAY_SIZE);
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    storage = new_buffer(queue, shape.image_width * size(CL_IMAGE_ELEMENT_SIZE));
    shape.buffer = storage.get();
  }
  const cl_mem_flags access =
      info<cl_mem_flags>(image, CL_MEM_FLAGS) & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY);
  Ref<cl_mem> copy = create("clCreateImage", clCreateImage, queue.context().handle(), access,
                            &format, &shape, nullptr);

  const size_t origin[3] = {};
  size_t region[3] = {shape.image_width, std::max<size_t>(shape.image_height, 1),
                      std::max<size_t>(shape.image_depth, 1)};
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    region[1] = shape.image_array_size;
  if (shape.image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
    region[2] = shape.image_array_size;
  copy_and_wait(queue, [&](auto... rest) {
    check(clEnqueueCopyImage(queue.handle(), image, copy.get(), origin, origin, region, rest...),
          "clEnqueueCopyImage");
  });
  return copy;
}

void warm_up(const kb_launch &how, const kb_bound &bound) {
  const kb_kernel &kernel = bound.kernel();
  if (how.indirect_count != 0)
    fail(CL_INVALID_OPERATION, "a warm-up cannot copy the launch's shared virtual memory");
  if (kernel.flags & KB_KERNEL_DOES_IO)
    fail(CL_INVALID_OPERATION, "a warm-up cannot take back its input or output");
  const std::shared_ptr<Queue> queue = find_queue(how.queue);
  wait_for(event_list(how.wait, how.wait_count));

  std::vector<Ref<cl_mem>> storage(kernel.parameter_count);
  kb_bound trial(kernel, bound.args());
  const auto memory_at = [&](const kb_bound &arguments, cl_uint index) {
    return is_object(kernel.parameters[index]) ? value_of<cl_mem>(arguments.args()[index])
                                               : nullptr;
  };
  for (cl_uint index = 0; index < kernel.parameter_count; ++index) {
    const kb_parameter &parameter = kernel.parameters[index];
    const bool is_pipe = parameter.kind == KB_PARAMETER_PIPE;
    cl_mem original = memory_at(bound, index);
    if (!original || original != memory_at(trial, index) ||
        !(is_pipe || access_of(kernel, how.options, index) & KB_ACCESS_WRITE))
      continue;
    if (is_pipe || bound.args()[index].identity == KB_IDENTITY_SVM)
      fail(CL_INVALID_OPERATION, "a warm-up cannot copy ", describe_argument(kernel, index),
           is_pipe ? "" : ", which is shared virtual memory");
    const Ref<cl_mem> copy = is_buffer(parameter) ? copy_of_buffer(original, *queue)
                                                  : copy_of_image(original, *queue, storage[index]);
    cl_mem handle = copy.get();
    for (cl_uint alias = 0; alias < kernel.parameter_count; ++alias)
      if (memory_at(bound, alias) == original)
        trial.set(alias, {&handle, KB_IDENTITY_UNKNOWN});
  }
  kb_launch blocking = how;
  blocking.blocking = CL_TRUE;
  launch(kernel, blocking, trial.args());
}

} // namespace
} // namespace kernelbind

cl_int kb_warm_up(const kb_launch *how, const kb_bound *bound) {
  using namespace kernelbind;
  return clear_event_on_failure(how, guard_kernel(bound ? &bound->kernel() : nullptr, [&] {
                                  warm_up(how ? *how : kb_launch{}, *bound);
                                }));
}
