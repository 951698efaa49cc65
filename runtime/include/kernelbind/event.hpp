// Events, and lists of them.
#ifndef KERNELBIND_EVENT_HPP
#define KERNELBIND_EVENT_HPP

#include <kernelbind/detail/handle.hpp>
#include <kernelbind/device.h>

#include <cstdint>
#include <vector>

KB_BEGIN_NAMES
namespace kb {

/// A command's progress, in nanoseconds of its device's clock.
struct event_times {
  std::uint64_t queued, submitted, started, ended;
};

/// The end of a launch or transfer. An empty event counts as finished.
class event : public detail::object<cl_event>, public detail::borrowable {
public:
  event() = default;

  /// Shares a cl_event, a cl::Event or a Boost.Compute event.
  static event borrow(detail::any<cl_event> other) { return adopt(detail::retained(other.raw)); }

  /// Takes over your reference.
  static event adopt(cl_event owned) noexcept { return event(owned); }

  /// Throws if the command failed.
  void wait() const {
    if (cl_event raw = handle())
      detail::check(kb_wait(&raw, 1));
  }

  /// Whether wait() would return at once. Throws if the command failed.
  bool done() const {
    if (!handle())
      return true;
    const auto status = info<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0)
      detail::fail(status, "the event's command failed");
    // A driver may hold a command back until it is flushed, and polling would never end.
    if (status == CL_QUEUED)
      if (auto owner = info<cl_command_queue>(CL_EVENT_COMMAND_QUEUE))
        detail::check(kb_flush(owner));
    return status == CL_COMPLETE;
  }

  /// Waits, then gives the times. The queue must have queue_options::profiling.
  event_times times() const {
    if (!handle())
      detail::fail(CL_INVALID_EVENT, "an empty event has no times");
    wait();
    return {time(CL_PROFILING_COMMAND_QUEUED), time(CL_PROFILING_COMMAND_SUBMIT),
            time(CL_PROFILING_COMMAND_START), time(CL_PROFILING_COMMAND_END)};
  }

  /// Waits, then gives how long the command ran on its device.
  double seconds() const {
    const event_times all = times();
    return static_cast<double>(all.ended - all.started) * 1e-9;
  }

private:
  explicit event(cl_event owned) noexcept : object(owned) {}

  template <class T>
  T info(cl_event_info name) const {
    return detail::info<T>(clGetEventInfo, handle(), name);
  }

  std::uint64_t time(cl_profiling_info name) const {
    cl_ulong value = 0;
    detail::check_opencl(clGetEventProfilingInfo(handle(), name, sizeof value, &value, nullptr),
                         "read an event's times, which needs a queue made with profiling");
    return value;
  }
};

namespace detail {

/// Holds a reference to each of its events. The first few need no allocation.
class wait_list {
public:
  wait_list() noexcept {}
  wait_list(const wait_list &other) : wait_list() {
    for (cl_uint i = 0; i < other.size_; ++i)
      add(other.data()[i]);
  }
  wait_list(wait_list &&other) noexcept { take(other); }
  wait_list &operator=(const wait_list &other) { return *this = wait_list(other); }
  wait_list &operator=(wait_list &&other) noexcept {
    if (this == &other)
      return *this;
    if (size_)
      clear();
    take(other);
    return *this;
  }
  ~wait_list() {
    if (size_)
      clear();
  }

  /// Adds anyone's event, or a range of them. Empty ones are left out.
  template <class T>
  void add(const T &events) {
    if constexpr (std::is_convertible_v<const T &, any<cl_event>>) {
      if (cl_event raw = any<cl_event>(events).raw)
        push(raw);
    } else {
      for (const auto &one : events)
        add(one);
    }
  }

  const cl_event *data() const noexcept {
    return size_ == 0 ? nullptr : size_ > few ? many_ : few_;
  }
  cl_uint size() const noexcept { return size_; }

private:
  static constexpr cl_uint few = 4;

  void push(cl_event raw) {
    // The room is always a power of two, so the size tells when it is full.
    const bool full = size_ >= few && (size_ & (size_ - 1)) == 0;
    cl_event *storage = full ? new cl_event[size_ * std::size_t{2}] : size_ > few ? many_ : few_;
    const cl_int status = retain(raw);
    if (status != CL_SUCCESS) {
      if (full)
        delete[] storage;
      fail(status, "cannot retain an event to wait for");
    }
    if (full) {
      for (cl_uint i = 0; i < size_; ++i)
        storage[i] = data()[i];
      delete[] std::exchange(many_, storage);
    }
    storage[size_++] = raw;
  }

  void take(wait_list &other) noexcept {
    size_ = std::exchange(other.size_, 0);
    many_ = std::exchange(other.many_, nullptr);
    for (cl_uint i = 0; i < size_ && i < few; ++i)
      few_[i] = other.few_[i];
  }

  void clear() noexcept {
    for (cl_uint i = 0; i < size_; ++i)
      release(data()[i]);
    delete[] std::exchange(many_, nullptr);
    size_ = 0;
  }

  cl_uint size_ = 0;
  cl_event *many_ = nullptr;
  cl_event few_[few];
};

} // namespace detail

/// Waits for anyone's events, and ranges of them, of any contexts. Throws if a command failed.
template <class... Events>
void wait(const Events &...events) {
  detail::wait_list list;
  (list.add(events), ...);
  if (list.size())
    detail::check(kb_wait(list.data(), list.size()));
}

} // namespace kb
KB_END_NAMES

#endif
