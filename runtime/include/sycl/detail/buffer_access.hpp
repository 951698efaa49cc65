// What the accessors of buffers share: their options, and their calls of the library.
#ifndef KERNELBIND_SYCL_DETAIL_BUFFER_ACCESS_HPP
#define KERNELBIND_SYCL_DETAIL_BUFFER_ACCESS_HPP

#include <sycl/detail/elements.hpp>
#include <sycl/detail/outlined.hpp>

namespace sycl {

template <class T>
using buffer_allocator = std::allocator<T>;

template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer;

namespace detail {

// Host code is also parsed for the device, where it never runs.
#ifdef __SYCL_DEVICE_ONLY__
template <class T>
global_memory<T> memory_of(memory_state *);
template <class T>
memory_state *state_of(global_memory<T>);
#else
template <class T>
global_memory<T> memory_of(memory_state *state) {
  return {state};
}
template <class T>
memory_state *state_of(global_memory<T> memory) {
  return memory.state;
}
#endif

/// What a command or the host does to a buffer.
struct requirement {
  memory_state *memory;
  bool writes;
  /// It needs none of the buffer's old contents.
  bool discards;
  bool is_for_host_task;
};

KB_SYCL_API void require(handler &group, const requirement &needed);

/// Waits until the host may use the buffer. Commands that conflict wait while the result lives.
KB_SYCL_API std::shared_ptr<void> hold_for_host(const requirement &needed);

/// For a host task that requires the buffer: where it is in the host's memory.
[[gnu::pure]] KB_SYCL_API void *host_task_data(memory_state *memory) noexcept;

template <class T>
inline constexpr access_mode default_mode =
    std::is_const_v<T> ? access_mode::read : access_mode::read_write;

template <class T, access_mode Mode>
using element_type = std::conditional_t<Mode == access_mode::read, const T, T>;

/// The first of an accessor's two last arguments: a tag that agrees with its type, or properties.
template <access_mode Mode, target Target>
struct tag_or_properties {
  tag_or_properties() = default;
  tag_or_properties(mode_tag_t<Mode>) {}
  tag_or_properties(mode_target_tag_t<Mode, Target>) {}
  tag_or_properties(const property_list &given) : list(given) {}
  template <class Property, only_if<is_property_v<Property>> = 0>
  tag_or_properties(Property given) : list(given) {}

  property_list list;
};

/// The mode and the target that a constructor's arguments ask for, as a mode_target_tag_t.
template <class Default, class... Arguments>
struct tag_among {
  using type = Default;
};
template <class Default, class First, class... Rest>
struct tag_among<Default, First, Rest...> : tag_among<Default, Rest...> {};
template <class Default, access_mode Mode, class... Rest>
struct tag_among<Default, mode_tag_t<Mode>, Rest...> {
  using type = mode_target_tag_t<Mode, target::device>;
};
template <class Default, access_mode Mode, target Target, class... Rest>
struct tag_among<Default, mode_target_tag_t<Mode, Target>, Rest...> {
  using type = mode_target_tag_t<Mode, Target>;
};

template <access_mode Mode, target Target>
constexpr std::pair<access_mode, target> tag_values(mode_target_tag_t<Mode, Target>) {
  return {Mode, Target};
}
template <class T, class... Arguments>
inline constexpr auto deduced_tag = tag_values(
    typename tag_among<mode_target_tag_t<default_mode<T>, target::device>, Arguments...>::type());

/// A parameter that takes any buffer whose elements such an accessor may use.
template <class T, int N>
struct accessed_buffer {
  template <class U, class Allocator,
            only_if<std::is_same_v<U, T> || std::is_same_v<const U, T>> = 0>
  accessed_buffer(const buffer<U, N, Allocator> &given)
      : memory(internals::state(given).get()), whole(given.get_range()) {}

  memory_state *memory;
  range<N> whole;
};

/// The members of an accessor of a buffer, other than where its elements are.
template <class Self, class T, int Dimensions, access_mode Mode, class Reference>
class buffer_access : public elements<Self, element_type<T, Mode>, Dimensions, Reference>,
                      public with_properties {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read,
                "an accessor of const elements can only read");

protected:
  static constexpr int N = at_least_one(Dimensions);
  using source = accessed_buffer<element_type<T, Mode>, N>;

public:
  using elements<Self, element_type<T, Mode>, Dimensions, Reference>::operator=;

  id<N> get_offset() const { return part_.offset; }

protected:
  buffer_access() = default;
  buffer_access(const window<N> &part, const property_list &properties)
      : with_properties(properties), part_(part) {}

  /// All of a buffer, or its first element for an accessor of no dimensions.
  static range<N> all_of(const source &from) {
    if constexpr (Dimensions == 0)
      return 1;
    else
      return from.whole;
  }

  static property_list either(const property_list &first, const property_list &second) {
    return first.has_property<property::no_init>() ? first : second;
  }

  void check() const {
    for (int d = 0; d < N; ++d)
      if (part_.size[d] > part_.whole[d] || part_.offset[d] > part_.whole[d] - part_.size[d])
        fail(errc::invalid, "an accessor's range and offset reach beyond its buffer");
    if (Mode == access_mode::read && has_property<property::no_init>())
      fail(errc::invalid, "an accessor that only reads cannot have no_init");
  }

  requirement requirement_of(memory_state *memory, bool is_for_host_task) const {
    const bool discards = Mode == access_mode::discard_write ||
                          Mode == access_mode::discard_read_write ||
                          has_property<property::no_init>();
    return {memory, Mode != access_mode::read, discards && part_.size == part_.whole,
            is_for_host_task};
  }

  const window<N> &part() const { return part_; }

private:
  window<N> part_;
};

} // namespace detail
} // namespace sycl

#endif
