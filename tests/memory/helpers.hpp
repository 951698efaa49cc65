// What the memory tests share.
#pragma once

#include "support/platform.hpp"

#include <kernelbind/kernelbind.hpp>

#include <numeric>
#include <vector>

namespace kernelbind::test {

template <class T = int>
std::vector<T> counting(std::size_t size, T first = 0) {
  std::vector<T> values(size);
  std::iota(values.begin(), values.end(), first);
  return values;
}

/// The message of the kb::error that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const kb::error &error) {
    return error.what();
  }
  return "nothing was thrown";
}

#define CHECK_ERROR(expression, message)                                                           \
  CHECK_THAT(error_of([&] { (void)(expression); }), contains(message))

/// Oclgrind runs commands on the thread that flushes or waits, so nothing can be held back.
inline bool runs_in_background(const kb::device &device = kb::default_device()) {
  return device.platform_name() != "Oclgrind";
}

/// A user event, which holds commands back until it is opened.
class Gate {
public:
  explicit Gate(const kb::context &context = kb::default_context())
      : event_(kb::event::adopt(clCreateUserEvent(context.handle(), nullptr))) {
    REQUIRE(event_);
  }
  ~Gate() { open(); }

  void open(cl_int status = CL_COMPLETE) {
    if (!std::exchange(opened_, true))
      clSetUserEventStatus(handle(), status);
  }
  cl_event handle() const { return event_.handle(); }

private:
  kb::event event_;
  bool opened_ = false;
};

/// A context of one test's own.
struct OwnContext {
  explicit OwnContext(const kb::device &device = kb::default_device())
      : context(device), queue(context) {}
  ~OwnContext() { kb_release_context(context.handle()); }

  kb::context context;
  kb::queue queue;
};

/// The kernel `test` of `source`, run with plain OpenCL on the default queue.
class PlainKernel {
public:
  explicit PlainKernel(const char *source, const char *options = "")
      : program_(clCreateProgramWithSource(kb_default_context(), 1, &source, nullptr, nullptr)) {
    cl_device_id device = kb_default_device();
    REQUIRE(clBuildProgram(program_.handle(), 1, &device, options, nullptr, nullptr) == CL_SUCCESS);
    kernel_ = kb::kernel_handle(clCreateKernel(program_.handle(), "test", nullptr));
    REQUIRE(kernel_);
  }

  template <class... Objects>
  void run(std::size_t size, const Objects &...objects) {
    cl_uint index = 0;
    (set(index++, objects.handle()), ...);
    REQUIRE(clEnqueueNDRangeKernel(kb_default_queue(), kernel_.handle(), 1, nullptr, &size, nullptr,
                                   0, nullptr, nullptr) == CL_SUCCESS);
  }

private:
  template <class Handle>
  void set(cl_uint index, Handle handle) {
    if constexpr (std::is_same_v<Handle, int *>)
      REQUIRE(clSetKernelArgSVMPointer(kernel_.handle(), index, handle) == CL_SUCCESS);
    else
      REQUIRE(clSetKernelArg(kernel_.handle(), index, sizeof handle, &handle) == CL_SUCCESS);
  }

  kb::program_handle program_;
  kb::kernel_handle kernel_;
};

} // namespace kernelbind::test
