// The properties of queues, buffers, accessors and reductions.
#ifndef KERNELBIND_SYCL_PROPERTY_HPP
#define KERNELBIND_SYCL_PROPERTY_HPP

#include <sycl/exception.hpp>

namespace sycl {
namespace detail {

struct any_property {};

/// No property here has a value, so a list of them is a set of bits.
template <int Index>
struct property_bit : any_property {
  static constexpr unsigned bit = 1U << Index;
};

} // namespace detail

namespace property {
struct no_init : detail::property_bit<0> {};
namespace queue {
struct in_order : detail::property_bit<1> {};
struct enable_profiling : detail::property_bit<2> {};
} // namespace queue
namespace buffer {
struct use_host_ptr : detail::property_bit<3> {};
} // namespace buffer
namespace reduction {
struct initialize_to_identity : detail::property_bit<4> {};
} // namespace reduction
} // namespace property

inline constexpr property::no_init no_init{};

template <class T>
struct is_property : std::is_base_of<detail::any_property, T> {};
template <class T>
inline constexpr bool is_property_v = is_property<T>::value;

class property_list {
public:
  template <class... Properties, detail::only_if<(is_property_v<Properties> && ...)> = 0>
  constexpr property_list(Properties...) : bits_((0U | ... | Properties::bit)) {}

  template <class Property>
  constexpr bool has_property() const noexcept {
    return bits_ & Property::bit;
  }
  template <class Property>
  Property get_property() const {
    if (!has_property<Property>())
      detail::fail(errc::invalid, "the object was not made with that property");
    return {};
  }

private:
  unsigned bits_;
};

namespace detail {

class with_properties {
public:
  template <class Property>
  bool has_property() const noexcept {
    return properties_.has_property<Property>();
  }
  template <class Property>
  Property get_property() const {
    return properties_.get_property<Property>();
  }

protected:
  with_properties(const property_list &properties = {}) : properties_(properties) {}

  property_list properties_;
};

} // namespace detail
} // namespace sycl

#endif
