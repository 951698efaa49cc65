// A buffer's elements, for the program's own threads.
#ifndef KERNELBIND_SYCL_HOST_ACCESSOR_HPP
#define KERNELBIND_SYCL_HOST_ACCESSOR_HPP

#include <sycl/detail/buffer_access.hpp>

namespace sycl {

/// Making one waits for the commands that it conflicts with. Later ones wait until it and its
/// copies are gone.
template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>>
class host_accessor
    : public detail::buffer_access<host_accessor<T, Dimensions, Mode>, T, Dimensions, Mode,
                                   detail::element_type<T, Mode> &> {
  using element = detail::element_type<T, Mode>;
  using base = detail::buffer_access<host_accessor, T, Dimensions, Mode, element &>;
  static constexpr int N = detail::at_least_one(Dimensions);
  using source = detail::accessed_buffer<element, N>;
  using options = detail::tag_or_properties<Mode, target::host_buffer>;

public:
  using base::operator=;

  host_accessor() = default;
  host_accessor(source from, options first = {}, const property_list &properties = {})
      : host_accessor(from, base::all_of(from), id<N>(), first, properties) {}
  host_accessor(source from, range<N> size, options first = {},
                const property_list &properties = {})
      : host_accessor(from, size, id<N>(), first, properties) {}
  host_accessor(source from, range<N> size, id<N> offset, options first = {},
                const property_list &properties = {})
      : base({from.whole, size, offset}, base::either(first.list, properties)) {
    this->check();
    hold_ = detail::hold_for_host(this->requirement_of(from.memory, false));
  }

  /// The same elements, to read.
  template <class U, access_mode OtherMode,
            detail::only_if<Mode == access_mode::read && OtherMode != access_mode::write &&
                            std::is_same_v<const U, const T>> = 0>
  host_accessor(const host_accessor<U, Dimensions, OtherMode> &other)
      : base(other.part(), {}), hold_(other.hold_) {}

  /// The start of the buffer, whatever the accessor's offset.
  element *get_pointer() const noexcept { return data(); }

private:
  template <class, int, access_mode>
  friend class host_accessor;
  friend detail::elements<host_accessor, element, Dimensions, element &>;

  element *data() const { return static_cast<element *>(hold_.get()); }

  std::shared_ptr<void> hold_;
};

template <class T, int Dimensions, class Allocator, class... Rest>
host_accessor(buffer<T, Dimensions, Allocator>, Rest...)
    -> host_accessor<T, Dimensions, detail::deduced_tag<T, Rest...>.first>;

} // namespace sycl

#endif
