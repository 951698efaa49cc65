// Making buffers, and reading, writing, copying and mapping runs of their bytes.
#include "core/device/banks.hpp"
#include "core/device/watch.hpp"
#include "core/memory/copy.hpp"
#include "core/memory/on_host.hpp"
#include "core/memory/staging.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <tuple>

namespace kernelbind {
namespace {

constexpr cl_mem_flags host_access =
    CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;

Ref<cl_mem> allocate(const Driver &driver, cl_context context, cl_mem_flags flags, size_t size,
                     const void *data) {
  if (!(flags & kernel_access))
    flags |= CL_MEM_READ_WRITE;
  if (size == 0)
    return allocate(driver, context, flags & (kernel_access | host_access), 1, nullptr);
  return banks::create_buffer(driver, context, flags, size, const_cast<void *>(data));
}

Ref<cl_mem> create_buffer(const Queue &queue, cl_mem_flags flags, size_t size, const void *data) {
  if (flags & CL_MEM_USE_HOST_PTR)
    fail(CL_INVALID_VALUE, "for CL_MEM_USE_HOST_PTR, call kb_wrap_host_memory()");
  check_allocation(queue.device(), size);
  // The memory of a buffer that the user has released may be needed now.
  if (order::is_checked(queue))
    order::forget_finished(queue.context());
  const Driver &driver = queue.device().driver;
  if (driver.drops_arguments)
    release_finished();
  cl_context context = queue.context().handle();
  if (!data)
    return allocate(driver, context, flags, size, nullptr);

  HostCopy copy{Direction::write, nullptr, 0, size, const_cast<void *>(data)};
  const auto stage = flags & ~kernel_access ? nullptr : worthwhile_stage(queue, copy);
  if (!stage)
    return allocate(driver, context, flags | CL_MEM_COPY_HOST_PTR, size, data);
  Ref<cl_mem> buffer = allocate(driver, context, flags, size, nullptr);
  copy.buffer = buffer.get();
  const auto work = std::make_shared<trace::HostWork>();
  work->start = trace::now();
  stage->run(copy);
  work->end = trace::now();
  if (trace::on())
    trace::record(
        {.kind = trace::Kind::transfer, .name = "write", .queue = queue.handle(), .bytes = size},
        work);
  return buffer;
}

/// A run of the bytes of a buffer that is no part of another.
struct Place {
  cl_mem whole;
  size_t offset;
};

Place locate(cl_mem buffer, size_t offset) {
  const auto parent = info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  return parent ? Place{parent, info<size_t>(buffer, CL_MEM_OFFSET) + offset}
                : Place{buffer, offset};
}

/// A sub-buffer need only suit one of the context's devices.
size_t least_alignment(cl_context context) {
  size_t least = SIZE_MAX;
  for (cl_device_id device : info<std::vector<cl_device_id>>(context, CL_CONTEXT_DEVICES))
    least = std::min<size_t>(least, info<cl_uint>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);
  return std::max<size_t>(least, 1);
}

/// Intel's drivers keep a released buffer's memory for its parts, but not its handle, which is
/// needed to make a part of a part.
void keep_handle_valid(cl_mem whole, cl_mem part) {
  Ref<cl_mem> held = retain(whole);
  const auto release = [](cl_mem, void *kept) { clReleaseMemObject(static_cast<cl_mem>(kept)); };
  const cl_int status = clSetMemObjectDestructorCallback(part, release, whole);
  if (status == CL_INVALID_OPERATION) // Wine passes on no callback, whatever the driver.
    return;
  check(status, "clSetMemObjectDestructorCallback");
  std::ignore = held.detach();
}

Ref<cl_mem> create_sub_buffer(cl_mem buffer, size_t offset, size_t size) {
  require(buffer, "the buffer", CL_INVALID_MEM_OBJECT);
  check_range(buffer, "the buffer", offset, size);
  const auto context = info<cl_context>(buffer, CL_MEM_CONTEXT);
  const cl_mem_flags flags =
      info<cl_mem_flags>(buffer, CL_MEM_FLAGS) & (kernel_access | host_access);
  const Driver driver =
      driver_of(info<std::vector<cl_device_id>>(context, CL_CONTEXT_DEVICES).at(0));
  if (size == 0)
    return allocate(driver, context, flags, 0, nullptr);
  const Place place = locate(buffer, offset);
  if (const size_t alignment = least_alignment(context); place.offset % alignment != 0)
    fail(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a sub-buffer's offset must be a multiple of ", alignment,
         " bytes, but is ", offset);
  const cl_buffer_region region{place.offset, size};
  Ref<cl_mem> part = create("clCreateSubBuffer", clCreateSubBuffer, place.whole, flags,
                            CL_BUFFER_CREATE_TYPE_REGION, &region);
  // A driver that has no such callbacks keeps the handle by itself.
  if (!driver.refuses_destructor_callbacks)
    keep_handle_valid(place.whole, part.get());
  return part;
}

void check_disjoint(Place from, Place to, size_t size) {
  if (from.whole == to.whole && from.offset < to.offset + size && to.offset < from.offset + size)
    fail(CL_MEM_COPY_OVERLAP, "the ", size, " bytes at offsets ", from.offset, " and ", to.offset,
         " of one buffer overlap");
}

void *enqueue_map(const Transfer &transfer, cl_mem buffer, cl_map_flags flags, size_t offset,
                  size_t size, std::span<const cl_event> wait, cl_event *event) {
  if (transfer.binds_late() && on_host::maps(transfer, buffer))
    return on_host::map(transfer, buffer, flags, offset, size, wait, event);
  cl_int status = CL_SUCCESS;
  void *const mapped = clEnqueueMapBuffer(transfer.handle(), buffer, CL_FALSE, flags, offset, size,
                                          wait.size(), wait.data(), event, &status);
  check(status, "clEnqueueMapBuffer");
  return mapped;
}

void *map_buffer(const Transfer &transfer, cl_mem buffer, size_t offset, size_t size,
                 cl_map_flags flags) {
  if (flags & CL_MAP_READ)
    transfer.check_host_access(buffer, "the buffer", Direction::read);
  if (flags != CL_MAP_READ)
    transfer.check_host_access(buffer, "the buffer", Direction::write);
  void *mapped = nullptr;
  try {
    Submission submission(*transfer.queue, transfer.ordering);
    order::Command *const command = submission.order();
    order::Use use = use_of_bytes(Direction::read, buffer, offset, size);
    if (command)
      command->declare("a map", {&use, 1});
    transfer.run(
        submission, "map", size, {use}, [&](cl_uint count, const cl_event *wait, cl_event *event) {
          mapped = enqueue_map(transfer, buffer, flags, offset, size, {wait, count}, event);
          use.writes = flags != CL_MAP_READ;
          if (command)
            command->note_mapping(*event, use, mapped);
        });
  } catch (...) {
    if (mapped && !(transfer.binds_late() && banks::take_mapping(buffer, mapped)))
      clEnqueueUnmapMemObject(transfer.handle(), buffer, mapped, 0, nullptr, nullptr);
    throw;
  }
  return mapped;
}

} // namespace
} // namespace kernelbind

using namespace kernelbind;

cl_int kb_create_buffer(cl_command_queue queue, cl_mem_flags flags, size_t size, const void *data,
                        cl_mem *buffer) {
  return guard(__func__, [&] {
    clear_output(buffer, "buffer");
    *buffer = create_buffer(*find_queue(queue), flags, size, data).detach();
  });
}

cl_int kb_wrap_host_memory(cl_command_queue queue, cl_mem_flags flags, size_t size, void *data,
                           cl_mem *buffer) {
  return guard(__func__, [&] {
    clear_output(buffer, "buffer");
    if (size > 0)
      require(data, "data", CL_INVALID_HOST_PTR);
    const auto home = find_queue(queue);
    check_allocation(home->device(), size);
    *buffer = allocate(home->device().driver, home->context().handle(), flags | CL_MEM_USE_HOST_PTR,
                       size, data)
                  .detach();
  });
}

cl_int kb_create_sub_buffer(cl_mem buffer, size_t offset, size_t size, cl_mem *part) {
  return guard(__func__, [&] {
    clear_output(part, "part");
    *part = create_sub_buffer(buffer, offset, size).detach();
  });
}

cl_int kb_shares_host_memory(cl_device_id device, cl_bool *shares) {
  return guard(__func__, [&] {
    clear_output(shares, "shares");
    require(device, "device", CL_INVALID_DEVICE);
    *shares = describe_device(device).unified_memory;
  });
}

cl_int kb_read_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                      void *data) {
  return guard(__func__,
               [&] { move_bytes(Transfer(how), Direction::read, buffer, offset, size, data); });
}

cl_int kb_write_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                       const void *data) {
  return guard(__func__, [&] {
    move_bytes(Transfer(how), Direction::write, buffer, offset, size, const_cast<void *>(data));
  });
}

cl_int kb_copy_buffer(const kb_transfer *how, cl_mem from, size_t from_offset, cl_mem to,
                      size_t to_offset, size_t size) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    check_range(from, "the source", from_offset, size);
    check_range(to, "the destination", to_offset, size);
    if (size > 0)
      check_disjoint(locate(from, from_offset), locate(to, to_offset), size);
    run_copy(transfer, {from,
                        to,
                        {from_offset, size},
                        {to_offset, size},
                        size,
                        [&](const Queue &queue, auto... rest) {
                          check(clEnqueueCopyBuffer(queue.handle(), from, to, from_offset,
                                                    to_offset, size, rest...),
                                "clEnqueueCopyBuffer");
                        },
                        buffer_half(Direction::read, from, from_offset, size),
                        buffer_half(Direction::write, to, to_offset, size)});
  });
}

cl_int kb_map_buffer(const kb_transfer *how, cl_mem buffer, size_t offset, size_t size,
                     cl_map_flags flags, void **data) {
  return guard(__func__, [&] {
    if (data)
      *data = nullptr;
    const Transfer transfer(how);
    require(data, "data");
    check_map_flags(flags);
    check_range(buffer, "the buffer", offset, size);
    if (size == 0)
      return transfer.skip("map");
    *data = map_buffer(transfer, buffer, offset, size, flags);
  });
}

cl_int kb_unmap_buffer(const kb_transfer *how, cl_mem buffer, void *data) {
  return guard(__func__, [&] {
    Transfer transfer(how);
    transfer.ordering.hides_bad_accesses = true;
    if (!data)
      return transfer.skip("unmap");
    require(buffer, "the buffer", CL_INVALID_MEM_OBJECT);
    transfer.check_context(buffer, "the buffer");
    Submission submission(*transfer.queue, transfer.ordering);
    if (order::Command *command = submission.order())
      command->declare_unmap(buffer, data);
    transfer.run(submission, "unmap", 0, {use_of_bytes(Direction::write, buffer, 0, 0)},
                 [&](auto... rest) {
                   if (transfer.binds_late() && on_host::unmap(transfer, buffer, data, rest...))
                     return;
                   check(clEnqueueUnmapMemObject(transfer.handle(), buffer, data, rest...),
                         "clEnqueueUnmapMemObject");
                 });
  });
}
