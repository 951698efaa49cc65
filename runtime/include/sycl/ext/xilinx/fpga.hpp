// triSYCL's extensions for FPGAs. The first two become attributes for the vendors' compilers, and
// do nothing on other devices.
#ifndef KERNELBIND_SYCL_EXT_XILINX_FPGA_HPP
#define KERNELBIND_SYCL_EXT_XILINX_FPGA_HPP

#include <sycl/detail/opencl_c.hpp>

#include <iterator>

namespace kb_opencl {
KB_SYCL_BUILTIN(pipeline_loop, nothrow)
KB_SYCL_BUILTIN(partition_array, nothrow)
KB_SYCL_BUILTIN(required_group_size, nothrow)
} // namespace kb_opencl

namespace sycl {
namespace detail {

/// In OpenCL's order. All are zero if any size will do.
template <int X, int Y, int Z>
struct group_requirement {
  static constexpr int x = X, y = Y, z = Z;
};
using any_group = group_requirement<0, 0, 0>;

template <class Requirement, class F>
struct with_group_size : F {};

} // namespace detail

namespace xilinx {

/// Calls `body`, and pipelines the innermost loop around the call: a new turn of it starts every
/// `Interval` cycles.
template <int Interval = 1, class F>
void pipeline(F &&body) {
  static_assert(Interval > 0, "a pipeline's interval is at least one cycle");
  KB_SYCL_EITHER(kb_opencl::pipeline_loop<void>(Interval), void());
  body();
}

namespace partition {

/// The values of the first three are those that kb_opencl::partition_array takes.
enum class type { complete, cyclic, block, none };

template <type Type, std::size_t Factor, std::size_t Dimension>
struct scheme {
  static_assert(Dimension <= 1, "a partition_array has one dimension");
  static_assert(Factor > 0, "a partition's factor is at least 1");
  static constexpr type partition_type = Type;
  static constexpr std::size_t factor = Factor, partition_dim = Dimension;
};

using none = scheme<type::none, 1, 1>;
/// A register for each element.
template <std::size_t Dimension = 1>
using complete = scheme<type::complete, 1, Dimension>;
/// Deals the elements out to that many memories, in turn.
template <std::size_t Memories = 1, std::size_t Dimension = 1>
using cyclic = scheme<type::cyclic, Memories, Dimension>;
/// Puts each run of that many elements in a memory of its own.
template <std::size_t Elements = 1, std::size_t Dimension = 1>
using block = scheme<type::block, Elements, Dimension>;

} // namespace partition

/// An array of a kernel, split among several memories so that more of it can be used in one cycle.
template <class T, std::size_t Size, class Partition = partition::none>
class partition_array {
public:
  using element_type = T;
  using value_type = T;
  static constexpr std::size_t array_size = Size;
  static constexpr partition::type partition_type = Partition::partition_type;

  /// Leaves the elements uninitialised, as a plain array does.
  partition_array() { mark(); }
  template <class... U,
            std::enable_if_t<sizeof...(U) == Size && (std::is_convertible_v<U, T> && ...), int> = 0>
  partition_array(const U &...values) {
    mark();
    std::size_t next = 0;
    ((elements_[next++] = static_cast<T>(values)), ...);
  }
  partition_array(const T (&values)[Size]) { fill_from(values); }
  /// The container has at least `Size` elements.
  template <class Container, class = decltype(std::declval<const Container &>().begin())>
  partition_array(const Container &values) {
    fill_from(values.begin());
  }

  static constexpr std::size_t size() noexcept { return Size; }
  static constexpr partition::type get_partition_type() { return partition_type; }
  T &operator[](std::size_t index) { return elements_[index]; }
  const T &operator[](std::size_t index) const { return elements_[index]; }
  T *begin() { return elements_; }
  const T *begin() const { return elements_; }
  T *end() { return elements_ + Size; }
  const T *end() const { return elements_ + Size; }

private:
  void mark() {
#ifdef __SYCL_DEVICE_ONLY__
    if constexpr (partition_type != partition::type::none)
      kb_opencl::partition_array<void>(
          static_cast<void *>(elements_), static_cast<int>(partition_type),
          static_cast<int>(Partition::factor), static_cast<int>(Partition::partition_dim));
#endif
  }

  template <class Iterator>
  void fill_from(Iterator from) {
    mark();
    for (T &element : elements_)
      element = *from++;
  }

  T elements_[Size];
};

/// As a kernel's name, or a template argument of it, this fixes the size of its work-groups. X is
/// the dimension that varies fastest, which is the last of a range.
template <int X, int Y, int Z, class Name = void>
struct reqd_work_group_size {
  static_assert(X > 0 && Y > 0 && Z > 0,
                "a work-group has at least one work-item in each dimension");
  static constexpr int x = X, y = Y, z = Z;

  /// Does the same for the kernel `function`, which then needs no name.
  template <class F>
  static detail::with_group_size<detail::group_requirement<X, Y, Z>, F> of(const F &function) {
    return {function};
  }
};

} // namespace xilinx

namespace ext {
namespace xilinx = sycl::xilinx;
} // namespace ext
namespace vendor {
namespace xilinx = sycl::xilinx;
} // namespace vendor

namespace detail {

/// The first requirement among a kernel's function, its name and the name's template arguments.
template <class... Candidates>
struct requirement_among {
  using type = any_group;
};
template <class First, class... Rest>
struct requirement_among<First, Rest...> : requirement_among<Rest...> {};
template <int X, int Y, int Z, class Name, class... Rest>
struct requirement_among<xilinx::reqd_work_group_size<X, Y, Z, Name>, Rest...> {
  using type = group_requirement<X, Y, Z>;
};
template <class Requirement, class F, class... Rest>
struct requirement_among<with_group_size<Requirement, F>, Rest...> {
  using type = Requirement;
};

template <class Name, class F>
struct required_group : requirement_among<F, Name> {};
template <template <class...> class Name, class... Arguments, class F>
struct required_group<Name<Arguments...>, F> : requirement_among<F, Arguments...> {};

} // namespace detail
} // namespace sycl

#endif
