// What buffers, their parts and images have in common.
#ifndef KERNELBIND_DETAIL_MEMORY_HPP
#define KERNELBIND_DETAIL_MEMORY_HPP

#include <kernelbind/transfer.hpp>

KB_BEGIN_NAMES
namespace kb::detail {

/// A cl_mem, and the queue that it was made for.
class memory : public identified<cl_mem> {
public:
  memory() = default;
  memory(cl_mem owned, queue_ref home) noexcept : identified(owned), home_(std::move(home)) {}

  /// The queue of its transfers, unless one names another. Empty stands for the default queue.
  kb::queue queue() const { return kb::queue::borrow(home_); }

protected:
  const queue_ref &home() const noexcept { return home_; }

  submission submit(const transfer &how) const { return {how, home_}; }
  submission submit_copy(const transfer &how, const memory &to) const {
    return {how, handle(), home_, to.handle(), to.home_};
  }

private:
  queue_ref home_;
};

/// Calls a C function whose last parameter receives a new object.
template <class Handle, class Create, class... Arguments>
Handle create(Create function, Arguments... arguments) {
  Handle made{};
  check(function(arguments..., &made));
  return made;
}

/// CL_MEM_OBJECT_PIPE, which OpenCL 1.2 headers lack.
constexpr cl_mem_object_type pipe_object_type = 0x10F7;

inline std::string memory_type_name(cl_mem_object_type type) {
  switch (type) {
  case CL_MEM_OBJECT_BUFFER:
    return "a buffer";
  case CL_MEM_OBJECT_IMAGE1D:
    return "an image1d";
  case CL_MEM_OBJECT_IMAGE1D_ARRAY:
    return "an image1d_array";
  case CL_MEM_OBJECT_IMAGE1D_BUFFER:
    return "an image1d_buffer";
  case CL_MEM_OBJECT_IMAGE2D:
    return "an image2d";
  case CL_MEM_OBJECT_IMAGE2D_ARRAY:
    return "an image2d_array";
  case CL_MEM_OBJECT_IMAGE3D:
    return "an image3d";
  case pipe_object_type:
    return "a pipe";
  default:
    return "an unknown kind of memory";
  }
}

inline bool can_retain(cl_mem handle) { return create<cl_bool>(kb_can_retain, handle); }
inline bool can_retain(cl_sampler) { return true; }

/// Throws unless a handle to borrow is null or of type `wanted`.
inline void check_borrowed(cl_mem handle, cl_mem_object_type wanted) {
  if (handle) {
    const auto actual = info<cl_mem_object_type>(clGetMemObjectInfo, handle, CL_MEM_TYPE);
    if (actual != wanted)
      fail(CL_INVALID_MEM_OBJECT,
           "cannot borrow " + memory_type_name(actual) + " as " + memory_type_name(wanted));
  }
}

// These two copy `home` first. That can fail, which would later leak the new cl_mem.

template <class Create, class... Arguments>
memory make_memory(queue_ref home, Create function, Arguments... arguments) {
  return {create<cl_mem>(function, arguments...), std::move(home)};
}

inline memory borrow_memory(queue_ref home, cl_mem handle, cl_mem_object_type wanted) {
  check_borrowed(handle, wanted);
  return {retained(handle), std::move(home)};
}

template <class T>
constexpr void check_element() {
  static_assert(std::is_trivially_copyable_v<T>, "a device holds only trivially copyable types");
}

template <class T>
constexpr void check_writable() {
  static_assert(!std::is_const_v<T>, "const elements cannot be written");
}

} // namespace kb::detail
KB_END_NAMES

#endif
