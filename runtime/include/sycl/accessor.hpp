// A buffer's elements, for a kernel, a copy or a host task.
#ifndef KERNELBIND_SYCL_ACCESSOR_HPP
#define KERNELBIND_SYCL_ACCESSOR_HPP

#include <sycl/host_accessor.hpp>
#include <sycl/local_accessor.hpp>

namespace sycl {
namespace detail {

template <class T, access_mode Mode, access::address_space Space>
using subscript_type =
    std::conditional_t<Mode == access_mode::atomic, atomic<T, Space>, element_type<T, Mode> &>;

} // namespace detail

/// One that is made without a handler is a placeholder, which handler::require() must be given.
/// It does not keep its buffer alive.
template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>,
          target Target = target::device,
          access::placeholder IsPlaceholder = access::placeholder::false_t>
class accessor : public detail::buffer_access<
                     accessor<T, Dimensions, Mode, Target, IsPlaceholder>, T, Dimensions, Mode,
                     detail::subscript_type<T, Mode, access::address_space::global_space>> {
  using element = detail::element_type<T, Mode>;
  using result = detail::subscript_type<T, Mode, access::address_space::global_space>;
  using base = detail::buffer_access<accessor, T, Dimensions, Mode, result>;
  static constexpr int N = detail::at_least_one(Dimensions);
  using source = detail::accessed_buffer<element, N>;
  using options = detail::tag_or_properties<Mode, Target>;

  static_assert(Target != target::constant_buffer || Mode == access_mode::read,
                "an accessor of constant memory can only read");

public:
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<element, access::address_space::global_space, Decorated>;
  using base::operator=;

  accessor() = default;

  accessor(source from, options first = {}, const property_list &properties = {})
      : accessor(from, base::all_of(from), id<N>(), first, properties) {}
  accessor(source from, range<N> size, options first = {}, const property_list &properties = {})
      : accessor(from, size, id<N>(), first, properties) {}
  accessor(source from, range<N> size, id<N> offset, options first = {},
           const property_list &properties = {})
      : base({from.whole, size, offset}, base::either(first.list, properties)),
        memory_(detail::memory_of<element>(from.memory)), is_placeholder_(true) {
    this->check();
  }

  accessor(source from, handler &group, options first = {}, const property_list &properties = {})
      : accessor(from, group, base::all_of(from), id<N>(), first, properties) {}
  accessor(source from, handler &group, range<N> size, options first = {},
           const property_list &properties = {})
      : accessor(from, group, size, id<N>(), first, properties) {}
  accessor(source from, handler &group, range<N> size, id<N> offset, options first = {},
           const property_list &properties = {})
      : accessor(from, size, offset, first, properties) {
    is_placeholder_ = false;
    detail::require(group, requirement());
  }

  /// The same elements under another type: to read, or with or without the mark of a placeholder.
  template <class U, access_mode OtherMode, access::placeholder Other,
            detail::only_if<std::is_same_v<const U, const T> &&
                            (OtherMode == Mode || (Mode == access_mode::read &&
                                                   OtherMode == access_mode::read_write))> = 0>
  accessor(const accessor<U, Dimensions, OtherMode, Target, Other> &other)
      : base(other.part(), OtherMode == Mode ? other.properties_ : property_list()),
#ifdef __SYCL_DEVICE_ONLY__
        memory_{other.memory_.data},
#else
        memory_{other.memory_.state},
#endif
        is_placeholder_(other.is_placeholder_) {
  }

  bool is_placeholder() const { return is_placeholder_; }

  /// Each gives the start of the buffer, whatever the accessor's offset.
  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>(data());
  }
  auto get_pointer() const noexcept {
    if constexpr (Target == target::host_task)
      return data();
    else
      return get_multi_ptr<access::decorated::legacy>();
  }

private:
  template <class, int, access_mode, target, access::placeholder>
  friend class accessor;
  friend detail::elements<accessor, element, Dimensions, result>;
  friend class handler;
  friend class interop_handle;

  element *data() const {
#ifdef __SYCL_DEVICE_ONLY__
    return memory_.data;
#else
    return static_cast<element *>(detail::host_task_data(memory_.state));
#endif
  }

  detail::requirement requirement() const {
    return this->requirement_of(detail::state_of(memory_), Target == target::host_task);
  }

  detail::global_memory<element> memory_;
  bool is_placeholder_ = false;
};

/// SYCL 1.2.1's name for a host_accessor.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::host_buffer, IsPlaceholder>
    : public host_accessor<T, Dimensions, Mode> {
public:
  using host_accessor<T, Dimensions, Mode>::host_accessor;
  using host_accessor<T, Dimensions, Mode>::operator=;
};

/// SYCL 1.2.1's name for a local_accessor.
template <class T, int Dimensions, access_mode Mode, access::placeholder IsPlaceholder>
class accessor<T, Dimensions, Mode, target::local, IsPlaceholder>
    : public detail::local_access<
          T, Dimensions, detail::subscript_type<T, Mode, access::address_space::local_space>> {
  using base =
      detail::local_access<T, Dimensions,
                           detail::subscript_type<T, Mode, access::address_space::local_space>>;

public:
  using base::base;
  using base::operator=;
};

template <class T, int Dimensions, class Allocator, class... Rest>
accessor(buffer<T, Dimensions, Allocator>, const Rest &...)
    -> accessor<T, Dimensions, detail::deduced_tag<T, Rest...>.first,
                detail::deduced_tag<T, Rest...>.second>;

} // namespace sycl

#endif
