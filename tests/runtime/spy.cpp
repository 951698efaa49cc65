#include "spy.hpp"

#include "support/system.hpp"

#include <kernelbind/base.h>

#ifdef _WIN32
// The runtime takes the functions that a program exports in place of the loader's.
#define SPY __declspec(dllexport)
extern "C" __declspec(dllimport) void *LoadLibraryA(const char *);
#define FIND_NEXT(name) kernelbind::test::find_in_plugin(LoadLibraryA("OpenCL.dll"), name)
#else
#include <dlfcn.h>
#define SPY
#define FIND_NEXT(name) dlsym(RTLD_NEXT, name)
#endif

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace kernelbind::test::spy {

std::atomic<int> arguments_set, launches, builds, flushes, markers;
thread_local int allocations, next_launch_status, next_build_status, stale_map_counts;
thread_local int argument_status;
thread_local unsigned last_wait_count;
std::string_view hidden_extension;
bool hides_logs;
thread_local void (*inside_next_launch)();

} // namespace kernelbind::test::spy

namespace spy = kernelbind::test::spy;

#define REAL(function) reinterpret_cast<decltype(&(function))>(FIND_NEXT(#function))

SPY cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size,
                          const void *arg_value) {
  static const auto real = REAL(clSetKernelArg);
  ++spy::arguments_set;
  if (spy::argument_status != CL_SUCCESS)
    return spy::argument_status;
  return real(kernel, arg_index, arg_size, arg_value);
}

SPY cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                  cl_uint work_dim, const size_t *global_work_offset,
                                  const size_t *global_work_size, const size_t *local_work_size,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                                  cl_event *event) {
  static const auto real = REAL(clEnqueueNDRangeKernel);
  ++spy::launches;
  spy::last_wait_count = num_events_in_wait_list;
  if (const cl_int status = std::exchange(spy::next_launch_status, 0))
    return status;
  if (const auto callback = std::exchange(spy::inside_next_launch, nullptr))
    callback();
  // The driver's allocations are its own affair.
  const int allocations = spy::allocations;
  const cl_int status = real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                             local_work_size, num_events_in_wait_list, event_wait_list, event);
  spy::allocations = allocations;
  return status;
}

SPY cl_int clFlush(cl_command_queue command_queue) {
  static const auto real = REAL(clFlush);
  ++spy::flushes;
  return real(command_queue);
}

SPY cl_int clEnqueueMarkerWithWaitList(cl_command_queue command_queue,
                                       cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event) {
  static const auto real = REAL(clEnqueueMarkerWithWaitList);
  ++spy::markers;
  return real(command_queue, num_events_in_wait_list, event_wait_list, event);
}

SPY cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                          const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                          void *user_data) {
  static const auto real = REAL(clBuildProgram);
  ++spy::builds;
  if (const cl_int status = std::exchange(spy::next_build_status, 0))
    return status;
  return real(program, num_devices, device_list, options, pfn_notify, user_data);
}

SPY cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                 cl_program_build_info param_name, size_t param_value_size,
                                 void *param_value, size_t *param_value_size_ret) {
  static const auto real = REAL(clGetProgramBuildInfo);
  const cl_int status =
      real(program, device, param_name, param_value_size, param_value, param_value_size_ret);
  if (spy::hides_logs && param_name == CL_PROGRAM_BUILD_LOG && param_value)
    std::memset(param_value, '?', param_value_size - 1);
  return status;
}

SPY cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                           void *param_value, size_t *param_value_size_ret) {
  static const auto real = REAL(clGetDeviceInfo);
  const cl_int status =
      real(device, param_name, param_value_size, param_value, param_value_size_ret);
  if (status == CL_SUCCESS && param_name == CL_DEVICE_EXTENSIONS && param_value &&
      !spy::hidden_extension.empty())
    if (char *at = std::strstr(static_cast<char *>(param_value), spy::hidden_extension.data()))
      std::fill_n(at, spy::hidden_extension.size(), ' ');
  return status;
}

SPY cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                              void *param_value, size_t *param_value_size_ret) {
  static const auto real = REAL(clGetMemObjectInfo);
  const cl_int status =
      real(memobj, param_name, param_value_size, param_value, param_value_size_ret);
  if (param_name == CL_MEM_MAP_COUNT && param_value && spy::stale_map_counts > 0) {
    --spy::stale_map_counts;
    ++*static_cast<cl_uint *>(param_value);
  }
  return status;
}

#ifndef _WIN32
void *operator new(size_t size) {
  static const auto real = reinterpret_cast<void *(*)(size_t)>(
      dlsym(RTLD_NEXT, sizeof(size_t) == 8 ? "_Znwm" : "_Znwj"));
  ++spy::allocations;
  return real(size);
}
#endif
