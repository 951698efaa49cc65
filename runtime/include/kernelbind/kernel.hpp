// What generated kernel objects call, and kernels with their arguments bound.
#ifndef KERNELBIND_KERNEL_HPP
#define KERNELBIND_KERNEL_HPP

#include <kernelbind/abi.h>
#include <kernelbind/arguments.hpp>
#include <kernelbind/launch.hpp>

KB_BEGIN_NAMES
namespace kb {

/// A kernel with its arguments, from a kernel object's bind(). It holds a copy of each value and a
/// reference to each object. Copies share them, and any number of threads may launch it at once.
class bound {
public:
  bound() = default;

  /// Takes over what a C NAME_KERNEL_bind() made.
  static bound adopt(kb_bound *owned) {
    bound made;
    made.owner_ = detail::share::of([owned] { kb_release_bound(owned); });
    made.handle_ = owned;
    return made;
  }

  event operator()(const launch &how) const {
    kb_launch raw = how.raw();
    cl_event done = nullptr;
    raw.event = how.wants_event() ? &done : nullptr;
    detail::check(kb_launch_bound(&raw, handle()));
    return event::adopt(done);
  }

  /// Runs once on copies of what the kernel writes, so that the first real launch is a warm one.
  void warm_up(const launch &how) const {
    const kb_launch raw = how.raw();
    detail::check(kb_warm_up(&raw, handle()));
  }

  const kb_bound *handle() const noexcept { return handle_.value; }
  explicit operator bool() const noexcept { return handle() != nullptr; }

private:
  detail::share owner_;
  detail::reset_on_move<kb_bound *> handle_;
};

namespace detail {

inline event enqueue(const kb_kernel *kernel, const launch &how, const kb_arg *args) {
  kb_launch raw = how.raw();
  cl_event done = nullptr;
  raw.event = how.wants_event() ? &done : nullptr;
  check(kb_enqueue(kernel, &raw, args));
  return event::adopt(done);
}

/// Launches of a kernel that takes only buffers, and values of 4 or 8 bytes.
struct packed_launch {
  template <std::size_t Count>
  static event enqueue(const kb_kernel *kernel, const launch &how,
                       const kb_packed_arg (&args)[Count], bool has_svm) {
    if (KB_UNLIKELY(has_svm) || KB_UNLIKELY(how.has_extras()) ||
        KB_UNLIKELY(!how.gives_event_at_once()))
      return enqueue_other<Count>(kernel, how, args, has_svm);
    cl_event done;
    check(kb_enqueue_packed(kernel, how.queue_handle(), how.sizes_, args, &done));
    KB_ASSUME(done != nullptr);
    return event::adopt(done);
  }

  /// Out of line, so that each call of a kernel stays small.
  template <std::size_t Count>
  KB_NOINLINE static event enqueue_other(const kb_kernel *kernel, const launch &how,
                                         const kb_packed_arg *given, bool has_svm) {
    if (!how.wants_event() && !how.is_blocking() && !how.has_extras() && !has_svm) {
      check(kb_enqueue_packed(kernel, how.queue_handle(), how.sizes_, given, nullptr));
      return {};
    }
    return enqueue_unpacked(kernel, how, given, std::make_index_sequence<Count>());
  }

  template <std::size_t... Index>
  static event enqueue_unpacked(const kb_kernel *kernel, const launch &how,
                                const kb_packed_arg *given, std::index_sequence<Index...>) {
    const kb_arg args[] = {{&given[Index].value, given[Index].identity}...};
    return detail::enqueue(kernel, how, args);
  }
};

inline bound bind(const kb_kernel *kernel, const kb_arg *args) {
  kb_bound *made = nullptr;
  check(kb_bind(kernel, &made, args));
  return bound::adopt(made);
}

} // namespace detail
} // namespace kb
KB_END_NAMES

#endif
