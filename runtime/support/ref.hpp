// The holder of OpenCL reference counts, for the core and the layers.
#pragma once

#include "support/error.hpp"

#include <kernelbind/device.h>

#include <utility>

namespace kernelbind {

template <class Handle>
struct RefCount;

#define KB_REF_COUNT(Handle, Name)                                                                 \
  template <>                                                                                      \
  struct RefCount<Handle> {                                                                        \
    static void retain(Handle handle) { check(clRetain##Name(handle), "clRetain" #Name); }         \
    static void release(Handle handle) { clRelease##Name(handle); }                                \
  }
KB_REF_COUNT(cl_context, Context);
KB_REF_COUNT(cl_command_queue, CommandQueue);
KB_REF_COUNT(cl_mem, MemObject);
KB_REF_COUNT(cl_sampler, Sampler);
KB_REF_COUNT(cl_program, Program);
KB_REF_COUNT(cl_kernel, Kernel);
KB_REF_COUNT(cl_event, Event);
#undef KB_REF_COUNT

template <>
struct RefCount<cl_device_id> {
  static void retain(cl_device_id handle) { check(clRetainDevice(handle), "clRetainDevice"); }
  static void release(cl_device_id handle) { kb_unretain_device(handle); }
};

/// Owns one reference to an OpenCL object, or none. A copy adds a reference, which can throw.
template <class Handle>
class Ref {
public:
  Ref() = default;
  /// Takes over the caller's reference.
  explicit Ref(Handle owned) noexcept : handle_(owned) {}
  Ref(const Ref &other) : handle_(other.handle_) {
    if (handle_)
      RefCount<Handle>::retain(handle_);
  }
  Ref(Ref &&other) noexcept : handle_(other.detach()) {}
  // With one noexcept operator by value, GCC would make copying a class that has a Ref noexcept.
  Ref &operator=(const Ref &other) { return *this = Ref(other); }
  Ref &operator=(Ref &&other) noexcept {
    Ref taken(std::move(other));
    std::swap(handle_, taken.handle_);
    return *this;
  }
  ~Ref() { reset(); }

  Handle get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }

  /// Hands the reference to the caller.
  [[nodiscard]] Handle detach() { return std::exchange(handle_, nullptr); }

  void reset() {
    if (handle_)
      RefCount<Handle>::release(detach());
  }

  /// Empties the holder, for a call that stores a new reference through a pointer.
  Handle *out() {
    reset();
    return &handle_;
  }

private:
  Handle handle_ = nullptr;
};

/// Adds a reference, unless `handle` is null.
template <class Handle>
Ref<Handle> retain(Handle handle) {
  if (handle)
    RefCount<Handle>::retain(handle);
  return Ref(handle);
}

/// Calls a function whose last parameter receives the status:
/// `create("clCreateBuffer", clCreateBuffer, context, flags, size, nullptr)`.
auto create(const char *call, auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  // PoCL returns a handle that it has already freed along with some failures.
  check(status, call);
  return Ref(handle);
}

} // namespace kernelbind
