#include "core/memory/svm.hpp"

#include "core/checked/svm_sizes.hpp"
#include "core/device/exit.hpp"
#include "core/device/fork.hpp"
#include "core/memory/transfer.hpp"
#include "support/info.hpp"

#include <algorithm>
#include <bit>

#include <kernelbind/device.h>

namespace kernelbind {
namespace {

struct SvmKind {
  const char *name;
  cl_device_svm_capabilities needs;
  cl_svm_mem_flags flags;

  bool is_on(const DeviceFacts &device) const { return (device.svm & needs) == needs; }
};

SvmKind describe_svm_kind(cl_uint kind) {
  switch (kind) {
  case KB_SVM_COARSE:
    return {"shared virtual memory", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, CL_MEM_READ_WRITE};
  case KB_SVM_FINE:
    return {"fine-grained shared virtual memory", CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
            CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER};
  case KB_SVM_ATOMIC:
    return {"atomics on shared virtual memory",
            CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS,
            CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS};
  default:
    fail(CL_INVALID_VALUE, "kind is ", kind, ", which is no KB_SVM_ value");
  }
}

/// That of long16, which a driver gives when asked for none.
constexpr size_t default_alignment = 128;

} // namespace

void require_svm(const DeviceFacts &device, cl_uint kind) {
  if (const SvmKind wanted = describe_svm_kind(kind); !wanted.is_on(device))
    fail(CL_INVALID_OPERATION, '\'', device.name, "' has no ", wanted.name);
}

} // namespace kernelbind

using namespace kernelbind;

cl_int kb_supports_svm(cl_device_id device, cl_uint kind, cl_bool *supported) {
  return guard(__func__, [&] {
    clear_output(supported, "supported");
    require(device, "device", CL_INVALID_DEVICE);
    *supported = describe_svm_kind(kind).is_on(describe_device(device));
  });
}

cl_int kb_allocate_svm(cl_command_queue queue, cl_uint kind, size_t size, size_t alignment,
                       void **data) {
  return guard(__func__, [&] {
    clear_output(data, "data");
    const auto home = find_queue(queue);
    require_svm(home->device(), kind);
    if (alignment != 0 && (!std::has_single_bit(alignment) || alignment > CL_UINT_MAX))
      fail(CL_INVALID_VALUE, "alignment is ", alignment, ", but must be a 32-bit power of two");
    if (size == 0)
      return;
    check_allocation(home->device(), size);
    const int tries = home->device().driver.refuses_svm_at_random ? 8 : 1;
    for (int tried = 0; tried < tries && !*data; ++tried)
      *data = clSVMAlloc(home->context().handle(), describe_svm_kind(kind).flags, size,
                         alignment > default_alignment ? static_cast<cl_uint>(alignment) : 0);
    if (!*data)
      fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "clSVMAlloc failed for ", size, " bytes aligned to ",
           std::max(alignment, default_alignment), " on '", home->device().name, '\'');
    reports::note_svm(*data, size);
  });
}

cl_int kb_free_svm(cl_command_queue queue, void *data) {
  return guard(__func__, [&] {
    if (!data || is_exiting())
      return;
    // Not by find_queue(), which would hold on to a context that the runtime was told to release.
    cl_command_queue handle = queue ? queue : kb::detail::check_result(kb_default_queue());
    if (is_lost_to_fork(handle))
      return;
    // Destructors call this and cannot try again, so it does.
    const auto finish = [&] {
      check(clFinish(handle), "clFinish");
      return info<cl_context>(handle, CL_QUEUE_CONTEXT);
    };
    cl_context context = nullptr;
    try {
      context = finish();
    } catch (const Error &) {
      context = finish();
    }
    reports::forget_svm(data);
    clSVMFree(context, data);
  });
}

cl_int kb_copy_svm(const kb_transfer *how, const void *from, void *to, size_t size) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    if (size == 0)
      return transfer.skip("copy");
    require(from, "from");
    require(to, "to");
    require_svm(transfer.queue->device(), KB_SVM_COARSE);
    const auto source = reinterpret_cast<uintptr_t>(from);
    const auto target = reinterpret_cast<uintptr_t>(to);
    if (const size_t gap = std::max(source, target) - std::min(source, target); gap < size)
      fail(CL_MEM_COPY_OVERLAP, "the two runs of ", size, " bytes overlap: they are ", gap,
           " apart");
    transfer.run("copy", size, [&](auto... rest) {
      check(
          clEnqueueSVMMemcpy(transfer.handle(), transfer.driver_blocks(), to, from, size, rest...),
          "clEnqueueSVMMemcpy");
    });
  });
}

cl_int kb_map_svm(const kb_transfer *how, void *data, size_t size, cl_map_flags flags) {
  return guard(__func__, [&] {
    const Transfer transfer(how);
    check_map_flags(flags);
    if (size == 0)
      return transfer.skip("map");
    require(data, "data");
    require_svm(transfer.queue->device(), KB_SVM_COARSE);
    transfer.run("map", size, [&](auto... rest) {
      check(clEnqueueSVMMap(transfer.handle(), CL_FALSE, flags, data, size, rest...),
            "clEnqueueSVMMap");
    });
  });
}

cl_int kb_unmap_svm(const kb_transfer *how, void *data) {
  return guard(__func__, [&] {
    Transfer transfer(how);
    transfer.ordering.hides_bad_accesses = true;
    if (!data)
      return transfer.skip("unmap");
    require_svm(transfer.queue->device(), KB_SVM_COARSE);
    transfer.run("unmap", 0, [&](auto... rest) {
      check(clEnqueueSVMUnmap(transfer.handle(), data, rest...), "clEnqueueSVMUnmap");
    });
  });
}
