// Queues, which take command groups for one device.
#ifndef KERNELBIND_SYCL_QUEUE_HPP
#define KERNELBIND_SYCL_QUEUE_HPP

#include <sycl/context.hpp>
#include <sycl/handler.hpp>

namespace sycl {
namespace detail {

struct queue_state;

/// A parameter that takes a device or a selector.
struct chosen_device {
  chosen_device(const device &given) : value(given) {}
  template <class Selector, if_selector<Selector> = 0>
  chosen_device(const Selector &selector) : value(selector) {}

  device value;
};

template <class First>
using if_not_events = only_if<!std::is_convertible_v<First, event_list>>;

} // namespace detail

/// A command that fails is an asynchronous error. With no handler, here or in the context, the
/// next wait prints it and ends the program.
class KB_SYCL_API queue : detail::handle<queue>, public detail::with_properties {
public:
  explicit queue(const property_list &properties = {}) : queue(device(), {}, properties) {}
  explicit queue(const async_handler &on_errors, const property_list &properties = {})
      : queue(device(), on_errors, properties) {}

  explicit queue(const detail::chosen_device &on, const property_list &properties = {})
      : queue(on, {}, properties) {}
  explicit queue(const detail::chosen_device &on, const async_handler &on_errors,
                 const property_list &properties = {});

  explicit queue(const context &in, const detail::chosen_device &on,
                 const property_list &properties = {})
      : queue(in, on, {}, properties) {}
  explicit queue(const context &in, const detail::chosen_device &on, const async_handler &on_errors,
                 const property_list &properties = {});

  backend get_backend() const noexcept { return backend::opencl; }
  bool is_host() const noexcept { return false; }
  context get_context() const;
  device get_device() const;
  bool is_in_order() const { return has_property<property::queue::in_order>(); }

  template <class Query>
  typename Query::return_type get_info() const {
    if constexpr (std::is_same_v<Query, info::queue::context>) {
      return get_context();
    } else {
      static_assert(std::is_same_v<Query, info::queue::device>, "not a query of a queue");
      return get_device();
    }
  }

  template <class F>
  event submit(F &&describe) {
    handler group(*this);
    describe(group);
    return group.submit();
  }

  /// Buffers stay where they are.
  void wait();
  void wait_and_throw();
  void throw_asynchronous();

  // Each of these submits a group of one command, which waits for `after`.

  template <class Name = detail::unnamed, class F>
  event single_task(const F &kernel) {
    return single_task<Name>({}, kernel);
  }
  template <class Name = detail::unnamed, class F>
  event single_task(detail::event_list after, const F &kernel) {
    return submit_after(after, [&](handler &group) { group.single_task<Name>(kernel); });
  }

#define KB_SYCL_PARALLEL_FOR(Size)                                                                 \
  template <class Name = detail::unnamed, class First, class... Rest,                              \
            detail::if_not_events<First> = 0>                                                      \
  event parallel_for(Size size, First &&first, Rest &&...rest) {                                   \
    return submit([&](handler &group) { group.parallel_for<Name>(size, first, rest...); });        \
  }                                                                                                \
  template <class Name = detail::unnamed, class... Rest>                                           \
  event parallel_for(Size size, detail::event_list after, Rest &&...rest) {                        \
    return submit_after(after, [&](handler &group) { group.parallel_for<Name>(size, rest...); });  \
  }
  KB_SYCL_PARALLEL_FOR(range<1>)
  KB_SYCL_PARALLEL_FOR(range<2>)
  KB_SYCL_PARALLEL_FOR(range<3>)
  KB_SYCL_PARALLEL_FOR(nd_range<1>)
  KB_SYCL_PARALLEL_FOR(nd_range<2>)
  KB_SYCL_PARALLEL_FOR(nd_range<3>)
#undef KB_SYCL_PARALLEL_FOR

  event memcpy(void *to, const void *from, std::size_t bytes, detail::event_list after = {});
  template <class T>
  event copy(const T *from, T *to, std::size_t count, detail::event_list after = {}) {
    return memcpy(to, from, count * sizeof(T), after);
  }
  event memset(void *to, int value, std::size_t bytes, detail::event_list after = {});
  template <class T>
  event fill(void *to, const T &pattern, std::size_t count, detail::event_list after = {}) {
    return submit_after(after, [&](handler &group) { group.fill(to, pattern, count); });
  }
  event prefetch(const void *data, std::size_t bytes, detail::event_list after = {});
  event mem_advise(const void *data, std::size_t bytes, int advice, detail::event_list after = {});

  // These take placeholder accessors.

  template <class From, class To>
  event copy(const From &from, const To &to) {
    return submit([&](handler &group) { group.copy(from, to); });
  }
  template <class Accessor>
  event fill(const Accessor &to, const typename Accessor::value_type &value) {
    return submit([&](handler &group) { group.fill(to, value); });
  }
  template <class Accessor>
  event update_host(const Accessor &of) {
    return submit([&](handler &group) { group.update_host(of); });
  }

private:
  friend struct detail::internals;
  queue(detail::internals, std::shared_ptr<detail::queue_state> state,
        const property_list &properties) noexcept
      : with_properties(properties), state_(std::move(state)) {}

  template <class F>
  event submit_after(detail::event_list after, const F &describe) {
    return submit([&](handler &group) {
      if (after.begin() != after.end())
        group.depends_on(after);
      describe(group);
    });
  }

  std::shared_ptr<detail::queue_state> state_;
};

} // namespace sycl

template <>
struct std::hash<sycl::queue> : sycl::detail::handle_hash {};

#endif
