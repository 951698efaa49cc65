// Reduction variables, and the reducers that kernels add to.
#ifndef KERNELBIND_SYCL_KERNEL_REDUCTION_HPP
#define KERNELBIND_SYCL_KERNEL_REDUCTION_HPP

#include <sycl/accessor.hpp>
#include <sycl/buffer.hpp>
#include <sycl/kernel/functional.hpp>
#include <sycl/span.hpp>

namespace sycl {
namespace detail {

/// A partial result of an operation that has no identity.
template <class T>
struct maybe {
  T value{};
  bool is_set = false;
};

/// Combines partial results, which are of type T, or maybe<T> if there is no identity.
template <class T, class Op, bool HasIdentity>
struct combiner {
  using partial = T;

  Op op;
  T start;

  static T of(const T &value) { return value; }
  T operator()(const T &a, const T &b) const { return static_cast<T>(op(a, b)); }
  void finish(T &variable, const T &total, bool replaces) const {
    variable = replaces ? total : (*this)(variable, total);
  }
};
template <class T, class Op>
struct combiner<T, Op, false> {
  using partial = maybe<T>;

  Op op;
  static constexpr partial start{};

  static partial of(const T &value) { return {value, true}; }
  partial operator()(partial a, partial b) const {
    if (a.is_set && b.is_set)
      return of(static_cast<T>(op(a.value, b.value)));
    return a.is_set ? a : b;
  }
  void finish(T &variable, const partial &total, bool) const {
    variable = (*this)(of(variable), total).value;
  }
};

/// What sycl::reduction() gives. `Target` is a pointer or an accessor, and `Count` is 0 for one
/// variable that is not a span.
template <class Target, class T, class Op, bool HasIdentity, std::size_t Count>
struct reduction_variable {
  static_assert(Count != dynamic_extent, "a reduction takes a span whose extent is in its type");
  static constexpr std::size_t count = Count == 0 ? 1 : Count;

  Target target;
  combiner<T, Op, HasIdentity> combine;
  bool replaces;

  T *data() const {
    if constexpr (std::is_pointer_v<Target>)
      return target;
    else
      return target.get_pointer().get();
  }
};

template <class T>
inline constexpr bool is_reduction = false;
template <class Target, class T, class Op, bool HasIdentity, std::size_t Count>
inline constexpr bool is_reduction<reduction_variable<Target, T, Op, HasIdentity, Count>> = true;

/// `given` is an identity, or nothing.
template <class T, std::size_t Count, class Target, class Op, class... Given>
auto make_reduction(const Target &target, const Op &op, const property_list &properties,
                    const Given &...given) {
  const bool replaces = properties.has_property<property::reduction::initialize_to_identity>();
  if constexpr (sizeof...(Given) == 1) {
    return reduction_variable<Target, T, Op, true, Count>{target, {op, given...}, replaces};
  } else if constexpr (has_known_identity_v<Op, T>) {
    return detail::make_reduction<T, Count>(target, op, properties, known_identity_v<Op, T>);
  } else {
    if (replaces)
      fail(errc::invalid, "initialize_to_identity needs an identity: give one to sycl::reduction");
    return reduction_variable<Target, T, Op, false, Count>{target, {op}, false};
  }
}

template <class T, int N, class Allocator>
accessor<T, N> only_element(buffer<T, N, Allocator> &variable, handler &commands) {
  if (variable.size() != 1)
    fail(errc::invalid, "the buffer of a reduction must have exactly one element");
  return {variable, commands};
}

template <class T>
T *checked_target(T *variable) {
  if (!variable)
    fail(errc::invalid, "the variable of a reduction is a null pointer");
  return variable;
}

/// Keeps `(variable, operation, property)` from being read as `(variable, identity, operation)`.
template <class Op>
using if_not_properties = std::enable_if_t<!std::is_convertible_v<Op, property_list>>;

} // namespace detail

template <class T, class Op, int Dimensions = 0, bool HasIdentity = has_known_identity_v<Op, T>>
class reducer {
  using combiner = detail::combiner<T, Op, HasIdentity>;

public:
  using value_type = T;
  using binary_operation = Op;
  static constexpr int dimensions = Dimensions;

  reducer(const combiner &how, typename combiner::partial *partials)
      : how_(how), partials_(partials) {}
  reducer(const reducer &) = delete;
  reducer &operator=(const reducer &) = delete;

  T identity() const {
    static_assert(HasIdentity, "this reduction has no identity");
    return how_.start;
  }

  reducer &combine(const T &value) {
    static_assert(Dimensions == 0, "choose an element of the span first, with []");
    *partials_ = how_(*partials_, combiner::of(value));
    return *this;
  }
  reducer<T, Op, 0, HasIdentity> operator[](std::size_t index) const {
    static_assert(Dimensions == 1, "only the reducer of a span has elements");
    return {how_, partials_ + index};
  }

#define KB_SYCL_COMBINE(op, kind)                                                                  \
  reducer &operator op(const T & value) {                                                          \
    static_assert(detail::is_operation<kind, Op>, #op " needs a reduction with sycl::" #kind);     \
    return combine(value);                                                                         \
  }
  KB_SYCL_COMBINE(+=, plus)
  KB_SYCL_COMBINE(*=, multiplies)
  KB_SYCL_COMBINE(&=, bit_and)
  KB_SYCL_COMBINE(|=, bit_or)
  KB_SYCL_COMBINE(^=, bit_xor)
#undef KB_SYCL_COMBINE
  reducer &operator++() { return *this += 1; }
  void operator++(int) { ++*this; }

private:
  const combiner &how_;
  typename combiner::partial *partials_;
};

template <class T, int N, class Allocator, class Op>
auto reduction(buffer<T, N, Allocator> variable, handler &commands, Op op,
               const property_list &properties = {}) {
  return detail::make_reduction<T, 0>(detail::only_element(variable, commands), op, properties);
}
template <class T, int N, class Allocator, class Op, class = detail::if_not_properties<Op>>
auto reduction(buffer<T, N, Allocator> variable, handler &commands,
               const std::common_type_t<T> &identity, Op op, const property_list &properties = {}) {
  return detail::make_reduction<T, 0>(detail::only_element(variable, commands), op, properties,
                                      identity);
}

template <class T, class Op>
auto reduction(T *variable, Op op, const property_list &properties = {}) {
  return detail::make_reduction<T, 0>(detail::checked_target(variable), op, properties);
}
template <class T, class Op, class = detail::if_not_properties<Op>>
auto reduction(T *variable, const std::common_type_t<T> &identity, Op op,
               const property_list &properties = {}) {
  return detail::make_reduction<T, 0>(detail::checked_target(variable), op, properties, identity);
}

template <class T, std::size_t Count, class Op>
auto reduction(span<T, Count> variables, Op op, const property_list &properties = {}) {
  return detail::make_reduction<T, Count>(detail::checked_target(variables.data()), op, properties);
}
template <class T, std::size_t Count, class Op, class = detail::if_not_properties<Op>>
auto reduction(span<T, Count> variables, const std::common_type_t<T> &identity, Op op,
               const property_list &properties = {}) {
  return detail::make_reduction<T, Count>(detail::checked_target(variables.data()), op, properties,
                                          identity);
}

} // namespace sycl

#endif
