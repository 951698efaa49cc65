// Platforms and devices, which are those of OpenCL, and the selectors that choose one.
#ifndef KERNELBIND_SYCL_DEVICE_HPP
#define KERNELBIND_SYCL_DEVICE_HPP

#include <sycl/exception.hpp>
#include <sycl/info.hpp>

namespace sycl {
namespace detail {

template <class T>
using if_selector = only_if<std::is_invocable_r_v<int, const T &, const device &>>;

/// The first device with the highest score. Throws if every score is negative.
KB_SYCL_API cl_device_id select_device(const std::function<int(const device &)> &score);

} // namespace detail

class KB_SYCL_API device : detail::handle<device> {
public:
  /// The device of kernelbind's default queue, which KERNELBIND_DEVICE chooses.
  device();
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit device(const Selector &selector) : state_(detail::select_device(std::cref(selector))) {}

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

  backend get_backend() const noexcept { return backend::opencl; }
  platform get_platform() const;
  bool is_host() const noexcept { return false; }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  bool has(aspect wanted) const;
  bool has_extension(const std::string &name) const;

  template <class Query>
  typename Query::return_type get_info() const;

private:
  friend struct detail::internals;
  device(detail::internals, cl_device_id native) noexcept : state_(native) {}

  cl_device_id state_;
};

class KB_SYCL_API platform : detail::handle<platform> {
public:
  platform() : platform(device().get_platform()) {}
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit platform(const Selector &selector) : platform(device(selector).get_platform()) {}

  /// Those that have a device.
  static std::vector<platform> get_platforms();

  backend get_backend() const noexcept { return backend::opencl; }
  bool is_host() const noexcept { return false; }
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  /// Whether all of its devices have it.
  bool has(aspect wanted) const;

  template <class Query>
  typename Query::return_type get_info() const;

private:
  friend struct detail::internals;
  platform(detail::internals, cl_platform_id native) noexcept : state_(native) {}

  cl_platform_id state_;
};

namespace detail {

/// Accepts the devices of a type, and prefers the one that KERNELBIND_DEVICE names.
struct type_selector {
  info::device_type type;
  KB_SYCL_API int operator()(const device &candidate) const;
};

struct selector_by_aspects {
  std::vector<aspect> wanted, denied;
  KB_SYCL_API int operator()(const device &candidate) const;
};

} // namespace detail

inline constexpr detail::type_selector default_selector_v{info::device_type::automatic};
inline constexpr detail::type_selector cpu_selector_v{info::device_type::cpu};
inline constexpr detail::type_selector gpu_selector_v{info::device_type::gpu};
inline constexpr detail::type_selector accelerator_selector_v{info::device_type::accelerator};

inline detail::selector_by_aspects aspect_selector(std::vector<aspect> wanted,
                                                   std::vector<aspect> denied = {}) {
  return {std::move(wanted), std::move(denied)};
}
template <aspect... Fixed, class... Aspects,
          detail::only_if<(std::is_same_v<Aspects, aspect> && ...)> = 0>
detail::selector_by_aspects aspect_selector(Aspects... wanted) {
  return {{Fixed..., wanted...}, {}};
}

/// The base of SYCL 1.2.1's selectors.
class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device &candidate) const = 0;
  device select_device() const { return device(*this); }
};

namespace detail {

template <info::device_type Type>
struct selector_class : device_selector {
  int operator()(const device &candidate) const override { return type_selector{Type}(candidate); }
};

} // namespace detail

class default_selector : public detail::selector_class<info::device_type::automatic> {};
class cpu_selector : public detail::selector_class<info::device_type::cpu> {};
class gpu_selector : public detail::selector_class<info::device_type::gpu> {};
class accelerator_selector : public detail::selector_class<info::device_type::accelerator> {};

} // namespace sycl

template <>
struct std::hash<sycl::device> : sycl::detail::handle_hash {};
template <>
struct std::hash<sycl::platform> : sycl::detail::handle_hash {};

#endif
