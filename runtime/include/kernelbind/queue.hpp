// Command queues.
#ifndef KERNELBIND_QUEUE_HPP
#define KERNELBIND_QUEUE_HPP

#include <kernelbind/device.hpp>

KB_BEGIN_NAMES
namespace kb {

/// A set of bits: join them with |.
enum class queue_options : cl_command_queue_properties {
  in_order = 0,
  out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
  profiling = CL_QUEUE_PROFILING_ENABLE
};

constexpr queue_options operator|(queue_options a, queue_options b) {
  return queue_options(static_cast<cl_bitfield>(a) | static_cast<cl_bitfield>(b));
}

class queue;

namespace detail {

/// Keeps anyone's queue alive; empty stands for the default queue. Copies of a kb::queue share one
/// reference, because retaining a queue takes the driver's lock on it.
class queue_ref {
public:
  queue_ref() = default;
  queue_ref(std::nullptr_t) {}
  queue_ref(const queue &ours) noexcept;
  template <class T, require<holds<T, cl_command_queue>::value && !std::is_base_of_v<queue, T>> = 0>
  queue_ref(const T &theirs) : handle_(retained(any<cl_command_queue>(theirs).raw)) {}

  queue_ref(const queue_ref &other)
      : handle_(other.owner_ ? other.handle_ : retained(other.handle_)), owner_(other.owner_) {}
  queue_ref(queue_ref &&other) noexcept
      : handle_(std::exchange(other.handle_, nullptr)), owner_(std::move(other.owner_)) {}
  queue_ref &operator=(const queue_ref &other) { return *this = queue_ref(other); }
  queue_ref &operator=(queue_ref &&other) noexcept {
    queue_ref taken(std::move(other));
    std::swap(handle_, taken.handle_);
    std::swap(owner_, taken.owner_);
    return *this;
  }
  ~queue_ref() {
    if (handle_ && !owner_)
      release(handle_);
  }

  static queue_ref adopt(cl_command_queue owned) {
    queue_ref made;
    if (owned)
      made.owner_ = share::of([owned] { release(owned); });
    made.handle_ = owned;
    return made;
  }

  cl_command_queue handle() const noexcept { return handle_; }

  /// This queue, or else the one that is the default now.
  queue_ref resolved() const {
    return handle_ ? *this : queue_ref(check_result(kb_default_queue()));
  }

private:
  cl_command_queue handle_ = nullptr;
  share owner_;
};

} // namespace detail

/// Wherever a queue is asked for, an empty one stands for the default queue.
class queue : public detail::borrowable {
public:
  /// Empty. For a new queue on the default device, give options.
  queue() = default;

  explicit queue(queue_options options) : queue(nullptr, nullptr, options) {}

  /// Makes a queue in the default context if that holds the device, else in the runtime's own.
  explicit queue(detail::any<cl_device_id> on, queue_options options = queue_options::in_order)
      : queue(nullptr, on, options) {}

  /// Makes a queue for the context's first device.
  explicit queue(detail::any<cl_context> in, queue_options options = queue_options::in_order)
      : queue(in, nullptr, options) {}

  queue(detail::any<cl_context> in, detail::any<cl_device_id> on,
        queue_options options = queue_options::in_order) {
    cl_command_queue made = nullptr;
    detail::check(kb_create_queue(in.raw, on.raw, static_cast<cl_bitfield>(options), &made));
    ref_ = detail::queue_ref::adopt(made);
  }

  /// Shares a cl_command_queue, a cl::CommandQueue or a Boost.Compute queue.
  static queue borrow(detail::any<cl_command_queue> other) {
    return adopt(detail::retained(other.raw));
  }

  /// Takes over your reference.
  static queue adopt(cl_command_queue owned) {
    queue made;
    made.ref_ = detail::queue_ref::adopt(owned);
    return made;
  }

  /// Null when empty. Retain it to keep it longer than this object.
  cl_command_queue handle() const noexcept { return ref_.handle(); }
  explicit operator bool() const noexcept { return handle() != nullptr; }

  kb::device device() const { return kb::device::borrow(info<cl_device_id>(CL_QUEUE_DEVICE)); }
  kb::context context() const { return kb::context::borrow(info<cl_context>(CL_QUEUE_CONTEXT)); }

  /// Whether it was made with all of `options`.
  bool has(queue_options options) const {
    const auto bits = static_cast<cl_bitfield>(options);
    const auto actual = info<cl_bitfield>(CL_QUEUE_PROPERTIES);
    return bits ? (actual & bits) == bits : !(actual & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  }

  /// Sends what is queued to the device, without waiting.
  void flush() const { detail::check(kb_flush(ref_.resolved().handle())); }

  /// Waits for all that is queued.
  void finish() const { detail::check(kb_finish(handle())); }

  friend bool operator==(const queue &a, const queue &b) { return a.handle() == b.handle(); }
  friend bool operator!=(const queue &a, const queue &b) { return a.handle() != b.handle(); }

private:
  friend class detail::queue_ref;

  template <class T>
  T info(cl_command_queue_info name) const {
    return detail::info<T>(clGetCommandQueueInfo, ref_.resolved().handle(), name);
  }

  detail::queue_ref ref_;
};

inline detail::queue_ref::queue_ref(const queue &ours) noexcept
    : handle_(ours.ref_.handle_), owner_(ours.ref_.owner_) {}

inline queue default_queue() { return queue::borrow(detail::check_result(kb_default_queue())); }

/// Makes a queue, its context and its device the defaults of the process. An empty one goes back to
/// the choice of KERNELBIND_DEVICE.
inline void set_default_queue(detail::any<cl_command_queue> chosen) {
  detail::check(kb_set_default_queue(chosen.raw));
}

/// Sends what is in a queue to its device, without waiting.
inline void flush(detail::any<cl_command_queue> which = {}) { detail::check(kb_flush(which.raw)); }

/// Waits for all that is in a queue.
inline void finish(detail::any<cl_command_queue> which = {}) {
  detail::check(kb_finish(which.raw));
}

} // namespace kb
KB_END_NAMES

#endif
