// The work-items of parallel_for_work_group. One OpenCL work-item runs a whole group, and its
// work-items are the turns of a loop. So the group's variables are shared as they are, and no
// barrier is needed.
#ifndef KERNELBIND_SYCL_KERNEL_HIERARCHICAL_HPP
#define KERNELBIND_SYCL_KERNEL_HIERARCHICAL_HPP

#include <sycl/kernel/item.hpp>

#include <new>

namespace sycl {

template <int Dimensions = 1>
class group;

namespace detail {
/// private_memory has room for this many work-items, and a larger group is refused.
inline constexpr std::size_t max_hierarchical_group = 1024;
} // namespace detail

template <int Dimensions>
class h_item {
  using part = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

#define KB_SYCL_PART(name, member)                                                                 \
  part get_##name() const { return member; }                                                       \
  range<Dimensions> get_##name##_range() const { return member.get_range(); }                      \
  std::size_t get_##name##_range(int dimension) const { return member.get_range(dimension); }      \
  id<Dimensions> get_##name##_id() const { return member.get_id(); }                               \
  std::size_t get_##name##_id(int dimension) const { return member.get_id(dimension); }
  KB_SYCL_PART(global, global_)
  KB_SYCL_PART(local, logical_)
  KB_SYCL_PART(logical_local, logical_)
  KB_SYCL_PART(physical_local, physical_)
#undef KB_SYCL_PART

  friend bool operator==(const h_item &a, const h_item &b) {
    return a.global_ == b.global_ && a.logical_ == b.logical_ && a.physical_ == b.physical_;
  }
  friend bool operator!=(const h_item &a, const h_item &b) { return !(a == b); }

private:
  friend detail::make_item;
  h_item(part global, part logical, part physical)
      : global_(global), logical_(logical), physical_(physical) {}

  part global_, logical_, physical_;
};

template <class T, int Dimensions = 1>
class private_memory {
public:
  private_memory(const group<Dimensions> &owner) {
    if constexpr (!std::is_trivially_default_constructible_v<T>)
      for (std::size_t i = 0; i < owner.get_local_linear_range(); ++i)
        ::new (&values_[i]) T;
  }

  T &operator()(const h_item<Dimensions> &work_item) {
    return values_[work_item.get_physical_local().get_linear_id()];
  }

private:
  /// The union leaves the elements that no work-item has unconstructed.
  union {
    T values_[detail::max_hierarchical_group];
  };
};

namespace detail {

/// Calls `visit` with each id of `extent`, in order.
template <int N, class F, class... Outer>
void for_each_id(const range<N> &extent, const F &visit, Outer... outer) {
  if constexpr (sizeof...(Outer) == N)
    visit(id<N>(outer...));
  else
    for (std::size_t i = 0; i < extent[sizeof...(Outer)]; ++i)
      detail::for_each_id(extent, visit, outer..., i);
}

} // namespace detail
} // namespace sycl

#endif
