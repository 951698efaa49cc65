// A command group: one command, the buffers that it uses, and the events that it waits for.
#ifndef KERNELBIND_SYCL_HANDLER_HPP
#define KERNELBIND_SYCL_HANDLER_HPP

#include <sycl/accessor.hpp>
#include <sycl/event.hpp>

namespace sycl {
namespace detail {

class command_group;
struct handler_access;

/// In OpenCL's order: SYCL's last dimension is the first here.
struct launch_shape {
  unsigned dimensions;
  std::size_t global[3];
  /// Zero is the driver's choice.
  std::size_t local[3];
  std::size_t offset[3];
  /// The program has not asked for work-groups, so it cannot know who shares local memory.
  bool is_plain_range = false;
};

/// The library owns it, so a later version may have more members.
struct device_limits {
  std::size_t max_group_size, compute_units, local_bytes;
  bool is_cpu;
};

/// An accessor's elements, whatever their type. Missing dimensions come first, with a size of 1.
struct accessed_box {
  memory_state *memory;
  std::size_t element_size;
  window<3> part;
};

} // namespace detail

/// For a host task that calls OpenCL, or generated wrappers. The handles are only lent to it.
class KB_SYCL_API interop_handle {
public:
  backend get_backend() const noexcept { return backend::opencl; }

  template <backend>
  cl_command_queue get_native_queue() const {
    return queue_;
  }
  template <backend>
  cl_device_id get_native_device() const {
    return device_;
  }
  template <backend>
  cl_context get_native_context() const {
    return context_;
  }
  template <backend, class T, int N, access_mode Mode, access::placeholder P>
  std::vector<cl_mem> get_native_mem(const accessor<T, N, Mode, target::device, P> &of) const {
    return {find(of.requirement().memory)};
  }

private:
  friend class handler;
  interop_handle() = default;
  cl_mem find(const detail::memory_state *memory) const;

  std::vector<std::pair<const detail::memory_state *, cl_mem>> buffers_;
  cl_command_queue queue_ = nullptr;
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
};

class KB_SYCL_API handler {
public:
  handler(const handler &) = delete;
  handler &operator=(const handler &) = delete;

  void depends_on(detail::event_list events);

  template <class T, int N, access_mode Mode, target Target, access::placeholder P>
  void require(const accessor<T, N, Mode, Target, P> &placeholder) {
    detail::require(*this, placeholder.requirement());
  }

  // Kernels. detail/invoke.hpp defines these.

  template <class Name = detail::unnamed, class F>
  void single_task(const F &kernel);
  template <class Name = detail::unnamed, class... Rest>
  void parallel_for(range<1> size, Rest &&...rest);
  template <class Name = detail::unnamed, class... Rest>
  void parallel_for(range<2> size, Rest &&...rest);
  template <class Name = detail::unnamed, class... Rest>
  void parallel_for(range<3> size, Rest &&...rest);
  template <class Name = detail::unnamed, int N, class... Rest>
  void parallel_for(nd_range<N> size, Rest &&...rest);
  template <class Name = detail::unnamed, int N, class... Rest>
  void parallel_for_work_group(range<N> groups, Rest &&...rest);

  /// Runs on one of the runtime's threads. `function` takes nothing, or an interop_handle.
  template <class F>
  void host_task(F &&function) {
    using stored = std::decay_t<F>;
    const auto held = std::make_shared<stored>(std::forward<F>(function));
    if constexpr (std::is_invocable_v<stored &>)
      set_host_task([held] { (*held)(); });
    else
      set_native_task([held](const interop_handle &native) { (*held)(native); });
  }

  // Allocations, and ordinary host memory.

  void memcpy(void *to, const void *from, std::size_t bytes);
  template <class T>
  void copy(const T *from, T *to, std::size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  void memset(void *to, int value, std::size_t bytes) {
    fill(to, static_cast<unsigned char>(value), bytes);
  }
  template <class T>
  void fill(void *to, const T &pattern, std::size_t count) {
    set_fill(to, count * sizeof(T), &pattern, sizeof(T));
  }
  /// Both are hints, and only take their place in the order of commands.
  void prefetch(const void *, std::size_t) {}
  void mem_advise(const void *, std::size_t, int) {}

  // Buffers.

  template <class T, int N, access_mode Mode, target Target, access::placeholder P, class U>
  void copy(const accessor<T, N, Mode, Target, P> &from, U *to) {
    set_read(source(from), to, nullptr);
  }
  template <class T, int N, access_mode Mode, target Target, access::placeholder P, class U>
  void copy(const accessor<T, N, Mode, Target, P> &from, const std::shared_ptr<U> &to) {
    set_read(source(from), to.get(), to);
  }
  template <class U, class T, int N, access_mode Mode, target Target, access::placeholder P>
  void copy(const U *from, const accessor<T, N, Mode, Target, P> &to) {
    set_write(from, destination(to), nullptr);
  }
  template <class U, class T, int N, access_mode Mode, target Target, access::placeholder P>
  void copy(const std::shared_ptr<U> &from, const accessor<T, N, Mode, Target, P> &to) {
    set_write(from.get(), destination(to), from);
  }
  template <class T, int N, access_mode Mode, target Target, access::placeholder P, class U, int M,
            access_mode ToMode, target ToTarget, access::placeholder Q>
  void copy(const accessor<T, N, Mode, Target, P> &from,
            const accessor<U, M, ToMode, ToTarget, Q> &to) {
    set_copy(source(from), destination(to));
  }
  template <class T, int N, access_mode Mode, target Target, access::placeholder P>
  void fill(const accessor<T, N, Mode, Target, P> &to, const std::remove_const_t<T> &value) {
    set_fill(destination(to), &value);
  }
  template <class T, int N, access_mode Mode, target Target, access::placeholder P>
  void update_host(const accessor<T, N, Mode, Target, P> &of) {
    require(of);
    set_host_task([] {});
  }

private:
  friend class queue;
  friend struct detail::handler_access;
  friend void detail::require(handler &, const detail::requirement &);
  friend std::size_t detail::add_local_memory(handler &, std::size_t);

  explicit handler(const queue &on);
  ~handler();
  event submit();

  /// The launches of a group run in order.
  template <class Name, class Object>
  void add_launch(const Object &kernel, const detail::launch_shape &shape) {
    add_kernel(detail::outline<Name, Object>(), std::addressof(kernel), shape);
  }
  /// Device memory with no initial contents, which lasts until the group ends.
  template <class T>
  detail::global_memory<T> scratch(std::size_t count) {
    return detail::memory_of<T>(add_scratch(count * sizeof(T)));
  }
  const detail::device_limits &limits() const;

  template <class T, int N, access_mode Mode, target Target, access::placeholder P>
  detail::accessed_box box_of(const accessor<T, N, Mode, Target, P> &of) {
    require(of);
    detail::accessed_box box{of.requirement().memory, sizeof(T), {{1, 1, 1}, {1, 1, 1}, {}}};
    for (int d = 0, to = 3 - detail::at_least_one(N); to < 3; ++d, ++to) {
      box.part.whole[to] = of.part().whole[d];
      box.part.size[to] = of.part().size[d];
      box.part.offset[to] = of.part().offset[d];
    }
    return box;
  }
  template <class T, int N, access_mode Mode, target Target, access::placeholder P>
  detail::accessed_box source(const accessor<T, N, Mode, Target, P> &of) {
    static_assert(Mode == access_mode::read || Mode == access_mode::read_write,
                  "a copy's source must be an accessor that reads");
    return box_of(of);
  }
  template <class T, int N, access_mode Mode, target Target, access::placeholder P>
  detail::accessed_box destination(const accessor<T, N, Mode, Target, P> &of) {
    static_assert(Mode != access_mode::read, "a destination must be an accessor that writes");
    return box_of(of);
  }

  void add_kernel(const detail::outlined_kernel &outlined, const void *object,
                  const detail::launch_shape &shape);
  detail::memory_state *add_scratch(std::size_t bytes);
  void set_host_task(std::function<void()> function);
  void set_native_task(std::function<void(const interop_handle &)> function);
  void set_fill(void *to, std::size_t bytes, const void *pattern, std::size_t pattern_size);
  void set_fill(const detail::accessed_box &to, const void *pattern);
  void set_read(const detail::accessed_box &from, void *to, std::shared_ptr<const void> owner);
  void set_write(const void *from, const detail::accessed_box &to,
                 std::shared_ptr<const void> owner);
  void set_copy(const detail::accessed_box &from, const detail::accessed_box &to);

  detail::command_group *group_;
};

} // namespace sycl

#endif
