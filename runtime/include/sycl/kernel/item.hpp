// What a work-item of a plain range knows of itself.
#ifndef KERNELBIND_SYCL_KERNEL_ITEM_HPP
#define KERNELBIND_SYCL_KERNEL_ITEM_HPP

#include <sycl/detail/opencl_c.hpp>
#include <sycl/range.hpp>

namespace sycl {
namespace detail {

/// Calls the constructors that SYCL keeps from programs.
struct make_item {
  template <class Item, class... Parts>
  static Item of(const Parts &...parts) {
    return Item(parts...);
  }
};

// Each gives one of OpenCL's ids or sizes in SYCL's order, for one dimension or for all.
#define KB_SYCL_QUERY(name, Index)                                                                 \
  template <int N>                                                                                 \
  std::size_t name(int dimension) {                                                                \
    return kb_opencl::get_##name<std::size_t>(static_cast<unsigned>(N - 1 - dimension));           \
  }                                                                                                \
  template <int N>                                                                                 \
  Index<N> name() {                                                                                \
    return make_index<Index<N>>([](int d) { return name<N>(d); });                                 \
  }
KB_SYCL_QUERY(global_id, id)
KB_SYCL_QUERY(global_size, range)
KB_SYCL_QUERY(global_offset, id)
KB_SYCL_QUERY(local_id, id)
KB_SYCL_QUERY(local_size, range)
KB_SYCL_QUERY(group_id, id)
KB_SYCL_QUERY(num_groups, range)
#undef KB_SYCL_QUERY

} // namespace detail

template <int Dimensions, bool WithOffset>
class item {
public:
  static constexpr int dimensions = Dimensions;

  id<Dimensions> get_id() const { return id_; }
  std::size_t get_id(int dimension) const { return id_[dimension]; }
  std::size_t operator[](int dimension) const { return id_[dimension]; }
  range<Dimensions> get_range() const { return range_; }
  std::size_t get_range(int dimension) const { return range_[dimension]; }
  id<Dimensions> get_offset() const { return offset_; }
  std::size_t get_offset(int dimension) const { return offset_[dimension]; }
  std::size_t get_linear_id() const { return detail::linear_id(id_ - offset_, range_); }

  operator detail::number_if_1d<Dimensions>() const { return id_[0]; }
  operator item<Dimensions, !WithOffset>() const {
    return detail::make_item::of<item<Dimensions, !WithOffset>>(id_, range_, offset_);
  }

  /// A template, so that comparing with a number converts the item.
  template <bool Other>
  bool operator==(const item<Dimensions, Other> &other) const {
    return id_ == other.get_id() && range_ == other.get_range() && offset_ == other.get_offset();
  }
  template <bool Other>
  bool operator!=(const item<Dimensions, Other> &other) const {
    return !(*this == other);
  }

private:
  friend detail::make_item;
  item(id<Dimensions> position, range<Dimensions> size, id<Dimensions> offset = {})
      : id_(position), range_(size), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl

#endif
