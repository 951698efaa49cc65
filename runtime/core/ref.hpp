// The one holder of OpenCL reference counts.
#pragma once

#include "core/error.hpp"

#include <utility>

namespace kernelbind::core {

template <class Handle>
struct RefCount;

#define KB_REF_COUNT(Handle, Name)                                                                 \
  template <>                                                                                      \
  struct RefCount<Handle> {                                                                        \
    static void retain(Handle handle) { check(clRetain##Name(handle), "clRetain" #Name); }         \
    static void release(Handle handle) { clRelease##Name(handle); }                                \
  }
KB_REF_COUNT(cl_device_id, Device);
KB_REF_COUNT(cl_context, Context);
KB_REF_COUNT(cl_command_queue, CommandQueue);
KB_REF_COUNT(cl_mem, MemObject);
KB_REF_COUNT(cl_sampler, Sampler);
KB_REF_COUNT(cl_program, Program);
KB_REF_COUNT(cl_kernel, Kernel);
KB_REF_COUNT(cl_event, Event);
#undef KB_REF_COUNT

/// Owns one reference to an OpenCL object, or none. Retaining can fail, so it is never implicit.
template <class Handle>
class Ref {
public:
  Ref() = default;
  Ref(Ref &&other) noexcept : handle_(other.detach()) {}
  Ref &operator=(Ref &&other) noexcept {
    Ref previous(std::move(other));
    std::swap(handle_, previous.handle_);
    return *this;
  }
  ~Ref() { reset(); }

  /// Takes over the caller's reference.
  static Ref adopt(Handle handle) {
    Ref ref;
    ref.handle_ = handle;
    return ref;
  }

  /// Adds a reference, unless `handle` is null.
  static Ref retain(Handle handle) {
    if (handle)
      RefCount<Handle>::retain(handle);
    return adopt(handle);
  }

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

template <class Handle>
Ref<Handle> retain(Handle handle) {
  return Ref<Handle>::retain(handle);
}

/// Calls a function whose last parameter receives the status:
/// `create("clCreateBuffer", clCreateBuffer, context, flags, size, nullptr)`.
auto create(const char *call, auto function, auto... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  // PoCL returns a handle that it has already freed along with some failures.
  check(status, call);
  return Ref<std::remove_const_t<decltype(handle)>>::adopt(handle);
}

} // namespace kernelbind::core
