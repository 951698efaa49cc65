#include "layer.hpp"

#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

// clang-format off
#define FUNCTIONS(X) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clRetainDevice) \
  X(clCreateContext) X(clCreateContextFromType) X(clRetainContext) X(clReleaseContext) \
  X(clGetContextInfo) X(clSetContextDestructorCallback) X(clCreateCommandQueueWithProperties) \
  X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clGetCommandQueueInfo) X(clCreateBuffer) \
  X(clCreateSubBuffer) X(clCreateImage) X(clCreatePipe) X(clCreateBufferWithProperties) \
  X(clCreateImageWithProperties) X(clRetainMemObject) X(clReleaseMemObject) \
  X(clGetSupportedImageFormats) X(clGetMemObjectInfo) X(clGetImageInfo) X(clGetPipeInfo) \
  X(clSetMemObjectDestructorCallback) X(clSVMAlloc) X(clCreateSamplerWithProperties) \
  X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) X(clCreateProgramWithSource) \
  X(clCreateProgramWithBinary) X(clCreateProgramWithBuiltInKernels) X(clCreateProgramWithIL) \
  X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) X(clCompileProgram) X(clLinkProgram) \
  X(clSetProgramSpecializationConstant) X(clGetProgramInfo) X(clGetProgramBuildInfo) \
  X(clCreateKernel) X(clCloneKernel) X(clRetainKernel) X(clReleaseKernel) X(clSetKernelArg) \
  X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) X(clGetKernelInfo) X(clGetKernelArgInfo) \
  X(clGetKernelWorkGroupInfo) X(clWaitForEvents) X(clGetEventInfo) X(clCreateUserEvent) \
  X(clRetainEvent) X(clReleaseEvent) X(clSetUserEventStatus) X(clSetEventCallback) \
  X(clGetEventProfilingInfo) X(clFlush) X(clFinish) X(clEnqueueReadBuffer) \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBuffer) X(clEnqueueWriteBufferRect) \
  X(clEnqueueFillBuffer) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) X(clEnqueueReadImage) \
  X(clEnqueueWriteImage) X(clEnqueueFillImage) X(clEnqueueCopyImage) \
  X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapBuffer) \
  X(clEnqueueMapImage) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) \
  X(clEnqueueNDRangeKernel) X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) \
  X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
  X(clCreateCommandQueue) X(clCreateSampler) X(clEnqueueTask)
// clang-format on

namespace kernelbind::test::layer {
namespace {

struct Object {
  std::string_view origin;
  int references = 0;
};

struct State {
  std::mutex mutex;
  int countdown = 0;
  std::string_view failed;
  std::map<const void *, Object> objects;
  std::string misuse;
};

// Never destroyed: the runtime makes calls during exit.
State &state = *new State;
cl_icd_dispatch driver, layer;

template <class T>
constexpr bool is_counted =
    std::is_same_v<T, cl_context> || std::is_same_v<T, cl_command_queue> ||
    std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_sampler> || std::is_same_v<T, cl_program> ||
    std::is_same_v<T, cl_kernel> || std::is_same_v<T, cl_event>;

bool must_fail(std::string_view function) {
  const std::lock_guard lock(state.mutex);
  if (state.countdown == 0 || --state.countdown > 0)
    return false;
  state.failed = function;
  return true;
}

void hold(const void *object, std::string_view function) {
  const std::lock_guard lock(state.mutex);
  if (object)
    ++state.objects.try_emplace(object, Object{function}).first->second.references;
}

void let_go(const void *object, std::string_view function) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.objects.find(object);
  if (found == state.objects.end())
    state.misuse.append(function).append(" of an object that is not held\n");
  else if (--found->second.references == 0)
    state.objects.erase(found);
}

/// The argument of type `Wanted`, or null if there is none.
template <class Wanted, class... Arguments>
Wanted argument(Arguments... arguments) {
  if constexpr ((std::is_same_v<Wanted, Arguments> + ... + 0) == 1)
    return std::get<Wanted>(std::tuple(arguments...));
  else
    return nullptr;
}

template <class Result, class First, class... Rest>
Result intercept(std::string_view name, Result (*function)(First, Rest...), First first,
                 Rest... rest) {
  if constexpr (is_counted<First> && sizeof...(Rest) == 0) {
    if (name.starts_with("clRelease")) {
      let_go(first, name);
      return function(first);
    }
  }
  if (must_fail(name)) {
    if constexpr (std::is_same_v<Result, cl_int>) {
      return CL_OUT_OF_RESOURCES;
    } else {
      // Where there are two statuses, the call's own is the last.
      const auto last = std::get<sizeof...(Rest) - 1>(std::tuple(rest...));
      if constexpr (std::is_same_v<decltype(last), cl_int *const>)
        if (last)
          *last = CL_OUT_OF_RESOURCES;
      return nullptr;
    }
  }

  const Result result = function(first, rest...);
  bool succeeded = false;
  if constexpr (std::is_same_v<Result, cl_int>)
    succeeded = result == CL_SUCCESS;
  else
    succeeded = result != nullptr;
  if (!succeeded)
    return result;
  if constexpr (std::is_pointer_v<Result>)
    if (is_counted<Result> || name == "clSVMAlloc")
      hold(result, name);
  if constexpr (is_counted<First>)
    if (name.starts_with("clRetain"))
      hold(first, name);
  if (const cl_event *event = argument<cl_event *>(rest...))
    hold(*event, name);
  return result;
}

void install() {
  layer = driver;
#define INTERCEPT(name)                                                                            \
  layer.name = [](auto... arguments) { return intercept(#name, driver.name, arguments...); };
  FUNCTIONS(INTERCEPT)
  layer.clSVMFree = [](cl_context context, void *memory) {
    let_go(memory, "clSVMFree");
    driver.clSVMFree(context, memory);
  };
}

} // namespace

void fail_call(int number) {
  const std::lock_guard lock(state.mutex);
  state.countdown = number;
}

std::string disarm() {
  const std::lock_guard lock(state.mutex);
  state.countdown = 0;
  return std::string(std::exchange(state.failed, ""));
}

void open_unseen(cl_event gate) { driver.clSetUserEventStatus(gate, CL_COMPLETE); }

void forget_objects() {
  const std::lock_guard lock(state.mutex);
  state.objects.clear();
  state.misuse.clear();
}

std::string unbalanced() {
  const std::lock_guard lock(state.mutex);
  std::string text = state.misuse;
  for (const auto &[handle, object] : state.objects)
    text.append("an object from ").append(object.origin).append(" is still held\n");
  return text;
}

} // namespace kernelbind::test::layer

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
    return CL_INVALID_VALUE;
  if (param_value)
    std::memcpy(param_value, &version, sizeof version);
  if (param_value_size_ret)
    *param_value_size_ret = sizeof version;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  using namespace kernelbind::test::layer;
  const size_t size = std::min(num_entries * sizeof(void *), sizeof driver);
  std::memcpy(&driver, target_dispatch, size);
  install();
  *num_entries_ret = size / sizeof(void *);
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
