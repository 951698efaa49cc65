// The objects that run a program's function on the device. Each asks for its own ids.
#ifndef KERNELBIND_SYCL_DETAIL_KERNEL_OBJECTS_HPP
#define KERNELBIND_SYCL_DETAIL_KERNEL_OBJECTS_HPP

#include <sycl/detail/launch_plans.hpp>
#include <sycl/ext/xilinx/fpga.hpp>
#include <sycl/kernel/collectives.hpp>
#include <sycl/kernel/reduction.hpp>

namespace sycl::detail {

/// The outermost object of each kernel.
template <class Required, class Body>
struct entry {
  Body body;

  void operator()() const {
    if constexpr (Required::x != 0)
      kb_opencl::required_group_size<void>(Required::x, Required::y, Required::z);
    body();
  }
};

/// The range is a member because the launch may be only a part of it.
template <int N, class F>
struct range_body {
  F function;
  range<N> size;
  id<N> offset;

  void operator()() const { function(make_item::of<item<N>>(global_id<N>(), size, offset)); }
};

template <int N, class F>
struct nd_range_body {
  F function;

  template <class... Reducers>
  void operator()(Reducers &...reducers) const {
    function(make_item::of<nd_item<N>>(), reducers...);
  }
};

template <int N, class F>
struct work_group_body {
  F function;
  range<N> group_size;

  void operator()() const { function(make_item::of<group<N>>(group_size)); }
};

/// The indices of the calling work-item, out of `count`.
struct own_indices {
  own_indices(const share &each, std::size_t count)
      : first(global_id<1>(0) * each.spacing),
        end(first + each.length < count ? first + each.length : count) {}

  std::size_t first, end;
};

/// Each work-item of a launch of one dimension runs its share of the range.
template <int N, class F>
struct range_loop_body {
  F function;
  range<N> size;
  share each;

  template <class... Reducers>
  void operator()(Reducers &...reducers) const {
    const own_indices own(each, size.size());
    id<N> position = id_at(own.first, size);
    const id<N> step = id_at(each.step, size);
    for (std::size_t i = own.first; i < own.end; i += each.step) {
      function(make_item::of<item<N>>(N == 1 ? id_at(i, size) : position, size), reducers...);
      // Carrying is much cheaper than dividing.
      position += step;
      carry<2>(position);
      carry<1>(position);
    }
  }

  template <int D>
  void carry(id<N> &position) const {
    if constexpr (D < N)
      if (position[D] >= size[D]) {
        position[D] -= size[D];
        ++position[D - 1];
      }
  }
};

/// Calls `visit` with each index below Count. A single variable needs no loop.
template <std::size_t Count, class F>
void for_each_variable(const F &visit) {
  if constexpr (Count == 1)
    visit(std::size_t{0});
  else
    for (std::size_t k = 0; k < Count; ++k)
      visit(k);
}

template <int N>
group<N> this_group() {
  return make_item::of<group<N>>(local_size<N>());
}

template <class T>
T *device_data([[maybe_unused]] const global_memory<T> &memory) {
  return KB_SYCL_EITHER(memory.data, nullptr);
}

/// Runs `Inner` with one more reducer, and stores the partial results of each group of N
/// dimensions.
template <int N, class T, class Op, bool HasIdentity, std::size_t Count, class Inner>
struct with_reducer {
  using partial = typename combiner<T, Op, HasIdentity>::partial;
  static constexpr std::size_t count = Count == 0 ? 1 : Count;

  Inner inner;
  combiner<T, Op, HasIdentity> combine;
  global_memory<partial> partials;

  template <class... Earlier>
  void operator()(Earlier &...earlier) const {
    partial own[count];
    for_each_variable<count>([&](std::size_t k) { own[k] = combine.start; });
    reducer<T, Op, Count != 0, HasIdentity> added(combine, own);
    inner(earlier..., added);

    const group<N> team = this_group<N>();
    for_each_variable<count>([&](std::size_t k) {
      const partial total = detail::reduce<group<N>>(membership_of(team), own[k], combine);
      if (team.leader())
        device_data(partials)[team.get_group_linear_id() * count + k] = total;
    });
  }
};

/// Combines the partial results of `groups` groups. A launch of one group gives the variable its
/// value, and a larger one leaves partial results again.
template <class Variable>
struct combining_kernel {
  using partial = typename decltype(Variable::combine)::partial;

  Variable variable;
  global_memory<partial> partials, next;
  std::size_t groups;
  share each;

  void operator()() const {
    const group<1> team = this_group<1>();
    const own_indices own(each, groups);
    for_each_variable<Variable::count>([&](std::size_t k) {
      partial total = variable.combine.start;
      for (std::size_t i = own.first; i < own.end; i += each.step)
        total = variable.combine(total, device_data(partials)[i * Variable::count + k]);
      total = detail::reduce<group<1>>(membership_of(team), total, variable.combine);
      if (team.leader() && team.get_group_range(0) == 1)
        variable.combine.finish(variable.data()[k], total, variable.replaces);
      else if (team.leader())
        device_data(next)[team[0] * Variable::count + k] = total;
    });
  }
};

} // namespace sycl::detail

#endif
