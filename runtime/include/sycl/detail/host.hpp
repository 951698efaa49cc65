// What the host's classes share. Each is a handle to state in libkernelbind-sycl.
#ifndef KERNELBIND_SYCL_DETAIL_HOST_HPP
#define KERNELBIND_SYCL_DETAIL_HOST_HPP

#include <functional>

#define KB_SYCL_API __attribute__((visibility("default")))

// OpenCL's own header brings the compiler's intrinsics with it, which are slow to parse.
// NOLINTBEGIN(bugprone-reserved-identifier)
using cl_platform_id = struct _cl_platform_id *;
using cl_device_id = struct _cl_device_id *;
using cl_context = struct _cl_context *;
using cl_command_queue = struct _cl_command_queue *;
using cl_mem = struct _cl_mem *;
using cl_event = struct _cl_event *;
// NOLINTEND(bugprone-reserved-identifier)

namespace sycl {

class context;
class device;
class event;
class handler;
class platform;
class queue;

enum class backend { opencl };

namespace detail {

template <bool Condition>
using only_if = std::enable_if_t<Condition, int>;

/// Reaches the private members of the host's classes.
struct internals {
  template <class T>
  static const auto &state(const T &object) noexcept {
    return object.state_;
  }
  template <class T, class... Parts>
  static T make(Parts &&...parts) {
    return T(internals(), std::forward<Parts>(parts)...);
  }
};

/// A class whose copies are one object, which its member `state_` points to.
template <class Self>
class handle {
  friend bool operator==(const Self &a, const Self &b) noexcept {
    return internals::state(a) == internals::state(b);
  }
  friend bool operator!=(const Self &a, const Self &b) noexcept { return !(a == b); }
};

struct handle_hash {
  template <class T>
  std::size_t operator()(const T &object) const noexcept {
    const auto &state = internals::state(object);
    return std::hash<std::decay_t<decltype(state)>>()(state);
  }
};

} // namespace detail
} // namespace sycl

#endif
