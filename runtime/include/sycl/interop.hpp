// SYCL objects from OpenCL's, and the reverse.
//
// get_native() gives references that the caller releases. The make_ functions take their own.
#ifndef KERNELBIND_SYCL_INTEROP_HPP
#define KERNELBIND_SYCL_INTEROP_HPP

#include <sycl/buffer.hpp>
#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

KB_SYCL_API cl_platform_id native_of(const platform &object);
KB_SYCL_API cl_device_id native_of(const device &object);
KB_SYCL_API cl_context native_of(const context &object);
KB_SYCL_API cl_command_queue native_of(const queue &object);
KB_SYCL_API std::vector<cl_event> native_of(const event &object);
KB_SYCL_API std::vector<cl_mem> native_of(memory_state &memory);
template <class T, int N, class Allocator>
std::vector<cl_mem> native_of(const buffer<T, N, Allocator> &object) {
  return native_of(*internals::state(object));
}

KB_SYCL_API context import_context(cl_context native, const async_handler &on_errors);
KB_SYCL_API queue import_queue(cl_command_queue native, const context &in,
                               const async_handler &on_errors);
KB_SYCL_API event import_event(cl_event native);
/// Also gives the number of elements.
KB_SYCL_API memory_handle import_memory(cl_mem native, const context &in, const event &available,
                                        std::size_t element_size, std::size_t &count);

} // namespace detail

template <backend, class Object>
using backend_return_t = decltype(detail::native_of(std::declval<const Object &>()));

template <backend Backend, class Object>
backend_return_t<Backend, Object> get_native(const Object &object) {
  return detail::native_of(object);
}

template <backend>
platform make_platform(cl_platform_id native) {
  return detail::internals::make<platform>(native);
}

template <backend>
device make_device(cl_device_id native) {
  return detail::internals::make<device>(native);
}

template <backend>
context make_context(cl_context native, const async_handler &on_errors = {}) {
  return detail::import_context(native, on_errors);
}

/// It is in order, and has profiling, if the OpenCL queue is and has.
template <backend>
queue make_queue(cl_command_queue native, const context &in, const async_handler &on_errors = {}) {
  return detail::import_queue(native, in, on_errors);
}

template <backend>
event make_event(cl_event native, const context &) {
  return detail::import_event(native);
}

/// The buffer works in `native` itself, and leaves its contents there when it goes.
template <backend, class T, int Dimensions = 1,
          class Allocator = buffer_allocator<std::remove_const_t<T>>>
buffer<T, 1, Allocator> make_buffer(cl_mem native, const context &in, const event &available = {}) {
  static_assert(Dimensions == 1, "OpenCL's buffers have one dimension: use reinterpret()");
  std::size_t count = 0;
  auto memory = detail::import_memory(native, in, available, sizeof(T), count);
  return detail::internals::make<buffer<T, 1, Allocator>>(std::move(memory), range<1>(count));
}

} // namespace sycl

#endif
