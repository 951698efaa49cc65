// Contexts.
#ifndef KERNELBIND_SYCL_CONTEXT_HPP
#define KERNELBIND_SYCL_CONTEXT_HPP

#include <sycl/device.hpp>
#include <sycl/property.hpp>

namespace sycl {
namespace detail {
struct context_state;
} // namespace detail

/// Contexts of the same devices share one OpenCL context, and so their programs and allocations.
/// For one device it is the context that generated wrappers use.
class KB_SYCL_API context : detail::handle<context>, public detail::with_properties {
public:
  explicit context(const property_list &properties = {}) : context(device(), {}, properties) {}
  explicit context(async_handler on_errors, const property_list &properties = {})
      : context(device(), std::move(on_errors), properties) {}

  explicit context(const device &only, const property_list &properties = {})
      : context(only, {}, properties) {}
  explicit context(const device &only, async_handler on_errors,
                   const property_list &properties = {})
      : context(std::vector<device>{only}, std::move(on_errors), properties) {}

  explicit context(const platform &whole, const property_list &properties = {})
      : context(whole, {}, properties) {}
  explicit context(const platform &whole, async_handler on_errors,
                   const property_list &properties = {})
      : context(whole.get_devices(), std::move(on_errors), properties) {}

  explicit context(const std::vector<device> &members, const property_list &properties = {})
      : context(members, {}, properties) {}
  explicit context(const std::vector<device> &members, async_handler on_errors,
                   const property_list &properties = {});

  backend get_backend() const noexcept { return backend::opencl; }
  bool is_host() const noexcept { return false; }
  std::vector<device> get_devices() const;
  platform get_platform() const { return get_devices().front().get_platform(); }

  template <class Query>
  typename Query::return_type get_info() const {
    if constexpr (std::is_same_v<Query, info::context::platform>) {
      return get_platform();
    } else {
      static_assert(std::is_same_v<Query, info::context::devices>, "not a query of a context");
      return get_devices();
    }
  }

private:
  friend struct detail::internals;
  context(detail::internals, std::shared_ptr<detail::context_state> state) noexcept
      : state_(std::move(state)) {}

  std::shared_ptr<detail::context_state> state_;
};

} // namespace sycl

template <>
struct std::hash<sycl::context> : sycl::detail::handle_hash {};

#endif
