// The end of a command.
#ifndef KERNELBIND_SYCL_EVENT_HPP
#define KERNELBIND_SYCL_EVENT_HPP

#include <sycl/info.hpp>

#include <initializer_list>
#include <memory>

namespace sycl {
namespace detail {

struct event_source;

/// The commands of a queue without profiling share one source, so an event needs no allocation.
struct event_state {
  std::shared_ptr<event_source> source;
  void *task = nullptr;
  std::uint64_t serial = 0;

  friend bool operator==(const event_state &a, const event_state &b) noexcept {
    return a.source == b.source && a.serial == b.serial;
  }
};

} // namespace detail

class KB_SYCL_API event : detail::handle<event> {
public:
  /// One that is complete.
  event() = default;

  backend get_backend() const noexcept { return backend::opencl; }

  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event> &events);
  static void wait_and_throw(const std::vector<event> &events);

  template <class Query>
  info::event_command_status get_info() const {
    static_assert(std::is_same_v<Query, info::event::command_execution_status>,
                  "not a query of an event");
    return status();
  }

  /// Waits for the command. Its queue must have property::queue::enable_profiling.
  template <class Query>
  std::uint64_t get_profiling_info() const {
    return time_of(Query());
  }

private:
  friend struct detail::internals;
  event(detail::internals, detail::event_state state) noexcept : state_(std::move(state)) {}

  info::event_command_status status() const;
  std::uint64_t time_of(info::event_profiling::command_submit) const;
  std::uint64_t time_of(info::event_profiling::command_start) const;
  std::uint64_t time_of(info::event_profiling::command_end) const;

  detail::event_state state_;
};

namespace detail {

/// A parameter that takes no event, one, or a list. It owns nothing.
class event_list {
public:
  event_list() = default;
  event_list(const event &one) : event_list(&one, 1) {}
  event_list(const std::vector<event> &all) : event_list(all.data(), all.size()) {}
  event_list(std::initializer_list<event> all) : event_list(all.begin(), all.size()) {}

  const event *begin() const { return first_; }
  const event *end() const { return first_ + count_; }

private:
  event_list(const event *first, std::size_t count) : first_(first), count_(count) {}

  const event *first_ = nullptr;
  std::size_t count_ = 0;
};

} // namespace detail
} // namespace sycl

template <>
struct std::hash<sycl::event> {
  std::size_t operator()(const sycl::event &hashed) const noexcept {
    return sycl::detail::internals::state(hashed).serial;
  }
};

#endif
