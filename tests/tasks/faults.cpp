#include "faults.hpp"

#include <kernelbind/base.h>

#include <dlfcn.h>

#include <mutex>
#include <set>

#define REAL(function) reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function))

namespace {

std::atomic<kernelbind::test::Faults *> active = nullptr;
std::atomic<cl_event> failing = nullptr;

std::mutex known_mutex;
/// Kernels that were seen to end, which cannot be taken back.
std::set<cl_event> ended;
/// The buffers that are counted, once for each reference.
std::multiset<cl_mem> references;

bool strikes(std::atomic<int> &countdown) { return countdown > 0 && --countdown == 0; }

} // namespace

kernelbind::test::Faults::Faults() { active = this; }

kernelbind::test::Faults::~Faults() {
  active = nullptr;
  if (cl_event event = failing.exchange(nullptr))
    clReleaseEvent(event);
  const std::lock_guard lock(known_mutex);
  ended.clear();
  references.clear();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *local,
                              cl_uint count, const cl_event *wait, cl_event *event) {
  const cl_int status = REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global,
                                                     local, count, wait, event);
  if (auto *faults = active.load(); faults && status == CL_SUCCESS) {
    if (strikes(faults->kernels_until_failure)) {
      clRetainEvent(*event);
      failing = *event;
    }
    if (const std::lock_guard lock(known_mutex); event)
      ended.erase(*event);
    ++faults->kernels;
  }
  return status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value, size_t *used) {
  const cl_int status = REAL(clGetEventInfo)(event, name, size, value, used);
  if (auto *faults = active.load(); faults && name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    cl_int &state = *static_cast<cl_int *>(value);
    const bool is_kernel = [&] {
      cl_command_type type = 0;
      REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
      return type == CL_COMMAND_NDRANGE_KERNEL;
    }();
    const std::lock_guard lock(known_mutex);
    if (faults->hides_ends && is_kernel && !ended.contains(event))
      state = CL_RUNNING;
    else if (event == failing && state == CL_COMPLETE)
      state = CL_OUT_OF_RESOURCES;
    if (is_kernel && state <= CL_COMPLETE)
      ended.insert(event);
  }
  return status;
}

cl_int clSetEventCallback(cl_event event, cl_int when,
                          void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *data) {
  return event == failing ? CL_SUCCESS : REAL(clSetEventCallback)(event, when, callback, data);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void *data, cl_uint count, const cl_event *wait,
                           cl_event *event) {
  if (auto *faults = active.load(); faults && strikes(faults->reads_until_failure))
    return CL_INVALID_OPERATION;
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, size, data, count, wait, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void *data, cl_uint count, const cl_event *wait,
                            cl_event *event) {
  if (auto *faults = active.load(); faults && strikes(faults->writes_until_failure))
    return CL_INVALID_OPERATION;
  return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, size, data, count, wait,
                                    event);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *data,
                      cl_int *status) {
  auto *faults = active.load();
  if (faults && faults->buffers >= faults->most_buffers) {
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  }
  cl_mem buffer = REAL(clCreateBuffer)(context, flags, size, data, status);
  if (const std::lock_guard lock(known_mutex); faults) {
    references.insert(buffer);
    ++faults->buffers;
  }
  return buffer;
}

cl_int clRetainMemObject(cl_mem memory) {
  if (const std::lock_guard lock(known_mutex); references.contains(memory))
    references.insert(memory);
  return REAL(clRetainMemObject)(memory);
}

cl_int clReleaseMemObject(cl_mem memory) {
  if (auto *faults = active.load()) {
    const std::lock_guard lock(known_mutex);
    if (references.extract(memory) && !references.contains(memory))
      --faults->buffers;
  }
  return REAL(clReleaseMemObject)(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
