// Work-groups, their work-items, and barriers.
#ifndef KERNELBIND_SYCL_KERNEL_GROUP_HPP
#define KERNELBIND_SYCL_KERNEL_GROUP_HPP

#include <sycl/atomic.hpp>
#include <sycl/kernel/hierarchical.hpp>

namespace sycl {
namespace detail {

inline void barrier(access::fence_space space) {
  kb_opencl::barrier<void>(static_cast<unsigned>(space));
}

} // namespace detail

/// The work-items make an asynchronous copy together, and a barrier completes it.
class device_event {
public:
  void wait() const { detail::barrier(access::fence_space::global_and_local); }
};

namespace detail {

/// The members that a group and an nd_item share.
template <int N>
class group_memory {
public:
  template <class T, class U, access::decorated A, access::decorated B>
  device_event async_work_group_copy(local_ptr<T, A> to, global_ptr<U, B> from, std::size_t count,
                                     std::size_t from_stride = 1) const {
    return copy<T>(to.get(), 1, from.get(), from_stride, count);
  }
  template <class T, class U, access::decorated A, access::decorated B>
  device_event async_work_group_copy(global_ptr<T, A> to, local_ptr<U, B> from, std::size_t count,
                                     std::size_t to_stride = 1) const {
    return copy<T>(to.get(), to_stride, from.get(), 1, count);
  }
  template <class... Events>
  void wait_for(Events...) const {
    device_event().wait();
  }

  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space space = access::fence_space::global_and_local) const {
    kb_opencl::mem_fence<void>(static_cast<unsigned>(space));
  }

private:
  template <class T>
  static device_event copy(T *to, std::size_t to_stride, const T *from, std::size_t from_stride,
                           std::size_t count) {
    const range<N> size = local_size<N>();
    for (std::size_t i = linear_id(local_id<N>(), size); i < count; i += size.size())
      to[i * to_stride] = from[i * from_stride];
    return {};
  }
};

} // namespace detail

template <int Dimensions>
class group : public detail::group_memory<Dimensions> {
  static constexpr int N = Dimensions;

public:
  using id_type = id<N>;
  using range_type = range<N>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = N;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  id<N> get_group_id() const { return detail::group_id<N>(); }
  std::size_t get_group_id(int dimension) const { return detail::group_id<N>(dimension); }
  std::size_t operator[](int dimension) const { return get_group_id(dimension); }
  id<N> get_local_id() const { return detail::local_id<N>(); }
  std::size_t get_local_id(int dimension) const { return detail::local_id<N>(dimension); }
  range<N> get_local_range() const { return size_; }
  std::size_t get_local_range(int dimension) const { return size_[dimension]; }
  range<N> get_max_local_range() const { return size_; }
  range<N> get_group_range() const { return detail::num_groups<N>(); }
  std::size_t get_group_range(int dimension) const { return detail::num_groups<N>(dimension); }

  std::size_t get_group_linear_id() const {
    return detail::linear_id(get_group_id(), get_group_range());
  }
  std::size_t get_local_linear_id() const { return detail::linear_id(get_local_id(), size_); }
  std::size_t get_group_linear_range() const { return get_group_range().size(); }
  std::size_t get_local_linear_range() const { return size_.size(); }
  bool leader() const { return get_local_linear_id() == 0; }

  // The spellings of SYCL 1.2.1.
  id<N> get_id() const { return get_group_id(); }
  std::size_t get_id(int dimension) const { return get_group_id(dimension); }
  std::size_t get_linear_id() const { return get_group_linear_id(); }
  range<N> get_global_range() const { return get_group_range() * size_; }
  std::size_t get_global_range(int dimension) const { return get_global_range()[dimension]; }

  template <class F>
  void parallel_for_work_item(const F &function) const {
    detail::for_each_id(size_, [&](id<N> local) { function(work_item(local, size_, local)); });
  }
  template <class F>
  void parallel_for_work_item(range<N> logical, const F &function) const {
    detail::for_each_id(logical,
                        [&](id<N> local) { function(work_item(local, logical, local % size_)); });
  }

  friend bool operator==(const group &a, const group &b) { return a.size_ == b.size_; }
  friend bool operator!=(const group &a, const group &b) { return !(a == b); }

private:
  friend detail::make_item;
  explicit group(range<N> size) : size_(size) {}

  h_item<N> work_item(id<N> logical, range<N> logical_size, id<N> physical) const {
    using make = detail::make_item;
    using part = item<N, false>;
    return make::of<h_item<N>>(
        make::of<part>(get_group_id() * size_ + physical, get_global_range()),
        make::of<part>(logical, logical_size), make::of<part>(physical, size_));
  }

  /// In a hierarchical kernel this is not OpenCL's local size.
  range<N> size_;
};

/// OpenCL 1.2 has no sub-groups, so each work-item is one.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id<1> get_group_id() const { return index_; }
  id<1> get_local_id() const { return 0; }
  range<1> get_local_range() const { return 1; }
  range<1> get_max_local_range() const { return 1; }
  range<1> get_group_range() const { return count_; }
  linear_id_type get_group_linear_id() const { return index_; }
  linear_id_type get_local_linear_id() const { return 0; }
  linear_id_type get_group_linear_range() const { return count_; }
  linear_id_type get_local_linear_range() const { return 1; }
  bool leader() const { return true; }

  friend bool operator==(sub_group a, sub_group b) { return a.index_ == b.index_; }
  friend bool operator!=(sub_group a, sub_group b) { return !(a == b); }

private:
  friend detail::make_item;
  sub_group(std::size_t index, std::size_t count)
      : index_(static_cast<linear_id_type>(index)), count_(static_cast<linear_id_type>(count)) {}

  linear_id_type index_, count_;
};

template <class T>
struct is_group : std::false_type {};
template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};
template <>
struct is_group<sub_group> : std::true_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

template <int Dimensions>
void group_barrier(group<Dimensions>, memory_scope scope = memory_scope::work_group) {
  const memory_order order =
      scope > memory_scope::work_group ? memory_order::acq_rel : memory_order::relaxed;
  atomic_fence(order, scope);
  detail::barrier(access::fence_space::global_and_local);
  atomic_fence(order, scope);
}
inline void group_barrier(sub_group, memory_scope scope = memory_scope::sub_group) {
  if (scope > memory_scope::sub_group)
    atomic_fence(memory_order::acq_rel, scope);
}

template <int Dimensions = 1>
class nd_item : public detail::group_memory<Dimensions> {
  static constexpr int N = Dimensions;

public:
  static constexpr int dimensions = N;

#define KB_SYCL_QUERY(name, query)                                                                 \
  auto name() const { return detail::query<N>(); }                                                 \
  std::size_t name(int dimension) const { return detail::query<N>(dimension); }
  KB_SYCL_QUERY(get_global_id, global_id)
  KB_SYCL_QUERY(get_local_id, local_id)
  KB_SYCL_QUERY(get_global_range, global_size)
  KB_SYCL_QUERY(get_local_range, local_size)
  KB_SYCL_QUERY(get_group_range, num_groups)
  KB_SYCL_QUERY(get_offset, global_offset)
  // The spellings of SYCL 1.2.
  KB_SYCL_QUERY(get_global, global_id)
  KB_SYCL_QUERY(get_local, local_id)
  KB_SYCL_QUERY(get_num_groups, num_groups)
#undef KB_SYCL_QUERY

  std::size_t get_global_linear_id() const {
    return detail::linear_id(get_global_id() - get_offset(), get_global_range());
  }
  std::size_t get_local_linear_id() const { return get_group().get_local_linear_id(); }
  std::size_t get_group_linear_id() const { return get_group().get_group_linear_id(); }
  group<N> get_group() const { return detail::make_item::of<group<N>>(get_local_range()); }
  std::size_t get_group(int dimension) const { return detail::group_id<N>(dimension); }
  sub_group get_sub_group() const {
    return detail::make_item::of<sub_group>(get_local_linear_id(), get_local_range().size());
  }
  nd_range<N> get_nd_range() const { return {get_global_range(), get_local_range(), get_offset()}; }

  void barrier(access::fence_space space = access::fence_space::global_and_local) const {
    detail::barrier(space);
  }

  friend bool operator==(nd_item, nd_item) { return true; }
  friend bool operator!=(nd_item, nd_item) { return false; }

private:
  friend detail::make_item;
  nd_item() = default;
};

} // namespace sycl

#endif
