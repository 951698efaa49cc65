// A kernel or a host function with a name, a place to run, or alternatives.
#ifndef KERNELBIND_TASK_HPP
#define KERNELBIND_TASK_HPP

#include <kernelbind/detail/task_arguments.hpp>

#include <functional>

namespace kb {

struct host_cores_t {};
/// The host's threads, as a place to run.
inline constexpr host_cores_t host_cores{};

/// Some of a graph's devices: one device, or all that match a selector as in KERNELBIND_DEVICE.
class device_choice {
public:
  device_choice(const char *selector) : device_choice(std::string(selector ? selector : "")) {}
  device_choice(std::string selector) : selector_(std::move(selector)) {}
  template <class Device, detail::require<detail::holds<Device, cl_device_id>::value> = 0>
  device_choice(const Device &only) : device_(detail::any<cl_device_id>(only).raw) {}

  /// Null for a selector.
  cl_device_id device() const noexcept { return device_; }
  const std::string &selector() const noexcept { return selector_; }

private:
  cl_device_id device_ = nullptr;
  std::string selector_;
};

/// Makes an alternative's launch from the global size that was submitted.
using launch_rule = std::function<launch(const kb_range &global)>;

namespace detail {

/// Copies are independent, as each change makes a new description.
class task_base {
public:
  struct description;
  const description *handle() const noexcept { return description_.get(); }

protected:
  KB_API void set_name(std::string name);
  /// Null is the host.
  KB_API void pin(const device_choice *devices);
  KB_API void add_kernel(const kb_kernel *kernel, const device_choice &devices, launch_rule rule);
  KB_API void set_host_function(std::shared_ptr<host_function> function);

private:
  description &changed();

  std::shared_ptr<description> description_;
};

} // namespace detail

/// kb::task(blas::saxpy).named("update").alternative(fast::saxpy, "gpu").alternative(host_saxpy)
///
/// It is submitted as its kernel or function would be, any number of times and to any graph. Each
/// option changes a named task in place, and returns a new one from a temporary.
template <class Body>
class task : public detail::task_base {
  template <class Other, class Kernel = Body>
  using same_signature =
      std::is_same<detail::kernel_parameters<Other>, detail::kernel_parameters<Kernel>>;
  template <class Function, class Kernel = Body>
  static constexpr bool can_replace = detail::each_suits<detail::stands_for>(
      detail::alternative_parameters<Function>(), detail::kernel_parameters<Kernel>());

public:
  explicit task(Body kernel_or_function) : body_(std::move(kernel_or_function)) {}

  /// For errors, the trace and DOT. Default: the kernel's name, or "host task".
  task &named(std::string name) & {
    set_name(std::move(name));
    return *this;
  }
  task named(std::string name) && { return std::move(named(std::move(name))); }

  /// Runs it only there.
  task &on(const device_choice &devices) & {
    static_assert(detail::is_kernel<Body>, "a host function cannot run on a device");
    pin(&devices);
    return *this;
  }
  task on(const device_choice &devices) && { return std::move(on(devices)); }
  task &on(host_cores_t) & {
    pin(nullptr);
    return *this;
  }
  task on(host_cores_t) && { return std::move(on(host_cores)); }

  /// Another kernel with the same parameters, which takes over on those devices. Where several are
  /// chosen for one device, the last does.
  template <class Kernel, detail::require<detail::is_kernel<Kernel>> = 0>
  task &alternative(const Kernel &, const device_choice &devices, launch_rule rule = {}) & {
    static_assert(same_signature<Kernel>::value, "an alternative needs the task's parameter types");
    add_kernel(Kernel::handle(), devices, std::move(rule));
    return *this;
  }
  template <class Kernel, detail::require<detail::is_kernel<Kernel>> = 0>
  task alternative(const Kernel &kernel, const device_choice &devices, launch_rule rule = {}) && {
    return std::move(alternative(kernel, devices, std::move(rule)));
  }

  /// A function that does the kernel's work on one host thread. It takes the kernel's values, and a
  /// pointer, kb::span or kb::grid for each buffer. It may take the global size, a kb_range, first.
  template <class Function, detail::require<!detail::is_kernel<Function>> = 0>
  task &alternative(Function function) & {
    static_assert(can_replace<Function>, "a host alternative needs the kernel's parameter types");
    if constexpr (can_replace<Function>)
      set_host_function(std::make_shared<detail::host_alternative<Function>>(std::move(function)));
    return *this;
  }
  template <class Function, detail::require<!detail::is_kernel<Function>> = 0>
  task alternative(Function function) && {
    return std::move(alternative(std::move(function)));
  }

  const Body &body() const noexcept { return body_; }

private:
  Body body_;
};

namespace detail {

template <class Body>
Body body_in(const task<Body> *);
template <class T>
auto body_or_self(rank<1>) -> decltype(body_in(std::declval<T *>()));
template <class T>
T body_or_self(rank<0>);

/// The kernel or function of a task. Anything else is its own body.
template <class T>
using body_of = decltype(body_or_self<std::decay_t<T>>(rank<1>()));

template <class T>
const task_base *task_in([[maybe_unused]] const T &given) noexcept {
  if constexpr (std::is_base_of_v<task_base, T>)
    return &given;
  else
    return nullptr;
}

} // namespace detail

} // namespace kb

#endif
