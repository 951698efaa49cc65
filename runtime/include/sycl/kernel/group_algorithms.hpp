// The group functions and algorithms. Every work-item of the group must call them.
#ifndef KERNELBIND_SYCL_KERNEL_GROUP_ALGORITHMS_HPP
#define KERNELBIND_SYCL_KERNEL_GROUP_ALGORITHMS_HPP

#include <sycl/kernel/collectives.hpp>
#include <sycl/kernel/functional.hpp>

namespace sycl {
namespace detail {

template <class Group, class Result>
using if_group = std::enable_if_t<is_group_v<Group>, Result>;

template <class Pointer>
using pointee =
    typename std::remove_cv<std::remove_reference_t<decltype(*std::declval<Pointer>())>>::type;

/// Those work-items take part that have one of `count` elements.
template <class Group>
membership membership_of(const Group &team, std::size_t count) {
  const membership all = membership_of(team);
  return {all.index, count < all.count ? static_cast<unsigned>(count) : all.count};
}

/// There is at least one element.
template <class T, class Group, class Pointer, class Op>
T reduce_elements(const Group &team, Pointer first, std::size_t count, const Op &op) {
  const membership me = detail::membership_of(team, count);
  T own = first[me.index < me.count ? me.index : 0];
  for (std::size_t i = me.index + me.count; me.index < me.count && i < count; i += me.count)
    own = static_cast<T>(op(own, static_cast<T>(first[i])));
  return detail::reduce<Group>(me, own, op);
}

template <bool Inclusive, class Group, class In, class Out, class T, class Op>
Out scan_elements(const Group &team, In first, In last, Out result, T carry, bool has_carry,
                  const Op &op) {
  const auto count = static_cast<std::size_t>(last - first);
  for (std::size_t done = 0; done < count; done += team.get_local_linear_range()) {
    const membership me = detail::membership_of(team, count - done);
    const T x = me.index < me.count ? static_cast<T>(first[done + me.index]) : carry;
    const T scanned = detail::scan<Group, Inclusive>(me, x, carry, has_carry || done > 0, op);
    if (me.index < me.count)
      result[done + me.index] = scanned;
  }
  group_barrier(team);
  return result + count;
}

} // namespace detail

template <class Group, class T>
detail::if_group<Group, T> group_broadcast(Group team, T x,
                                           typename Group::linear_id_type from = 0) {
  return detail::broadcast(team, x, from);
}
template <class Group, class T>
detail::if_group<Group, T> group_broadcast(Group team, T x, typename Group::id_type from) {
  return detail::broadcast(team, x, detail::linear_id(from, team.get_local_range()));
}

template <class Group, class T, class Op>
detail::if_group<Group, T> reduce_over_group(Group team, T x, Op op) {
  return detail::reduce<Group>(detail::membership_of(team), x, op);
}
template <class Group, class V, class T, class Op>
detail::if_group<Group, T> reduce_over_group(Group team, V x, T init, Op op) {
  return static_cast<T>(op(init, sycl::reduce_over_group(team, static_cast<T>(x), op)));
}
template <class Group, class Pointer, class T, class Op>
detail::if_group<Group, T> joint_reduce(Group team, Pointer first, Pointer last, T init, Op op) {
  if (first == last)
    return init;
  return static_cast<T>(op(init, detail::reduce_elements<T>(team, first, last - first, op)));
}
template <class Group, class Pointer, class Op, class T = detail::pointee<Pointer>>
detail::if_group<Group, T> joint_reduce(Group team, Pointer first, Pointer last, Op op) {
  if constexpr (has_known_identity_v<Op, T>)
    return sycl::joint_reduce(team, first, last, known_identity_v<Op, T>, op);
  else
    return first == last ? T() : detail::reduce_elements<T>(team, first, last - first, op);
}

template <class Group, class V, class T, class Op>
detail::if_group<Group, T> exclusive_scan_over_group(Group team, V x, T init, Op op) {
  return detail::scan<Group, false>(detail::membership_of(team), static_cast<T>(x), init, true, op);
}
template <class Group, class T, class Op>
detail::if_group<Group, T> exclusive_scan_over_group(Group team, T x, Op op) {
  return sycl::exclusive_scan_over_group(team, x, known_identity_v<Op, T>, op);
}
template <class Group, class V, class Op, class T>
detail::if_group<Group, T> inclusive_scan_over_group(Group team, V x, Op op, T init) {
  return detail::scan<Group, true>(detail::membership_of(team), static_cast<T>(x), init, true, op);
}
template <class Group, class T, class Op>
detail::if_group<Group, T> inclusive_scan_over_group(Group team, T x, Op op) {
  T total = x;
  return detail::scan<Group, true>(detail::membership_of(team), x, total, false, op);
}

template <class Group, class In, class Out, class T, class Op>
detail::if_group<Group, Out> joint_exclusive_scan(Group team, In first, In last, Out result, T init,
                                                  Op op) {
  return detail::scan_elements<false>(team, first, last, result, init, true, op);
}
template <class Group, class In, class Out, class Op>
detail::if_group<Group, Out> joint_exclusive_scan(Group team, In first, In last, Out result,
                                                  Op op) {
  return sycl::joint_exclusive_scan(team, first, last, result,
                                    known_identity_v<Op, detail::pointee<Out>>, op);
}
template <class Group, class In, class Out, class Op, class T>
detail::if_group<Group, Out> joint_inclusive_scan(Group team, In first, In last, Out result, Op op,
                                                  T init) {
  return detail::scan_elements<true>(team, first, last, result, init, true, op);
}
template <class Group, class In, class Out, class Op>
detail::if_group<Group, Out> joint_inclusive_scan(Group team, In first, In last, Out result,
                                                  Op op) {
  return detail::scan_elements<true>(team, first, last, result, detail::pointee<Out>(), false, op);
}

template <class Group>
detail::if_group<Group, bool> any_of_group(Group team, bool holds) {
  return sycl::reduce_over_group(team, int{holds}, bit_or<int>()) != 0;
}
template <class Group>
detail::if_group<Group, bool> all_of_group(Group team, bool holds) {
  return !sycl::any_of_group(team, !holds);
}
template <class Group>
detail::if_group<Group, bool> none_of_group(Group team, bool holds) {
  return !sycl::any_of_group(team, holds);
}

// `fold` joins the tests of one work-item's elements, from `start`.
#define KB_SYCL_VOTE(name, start, fold)                                                            \
  template <class Group, class T, class Predicate>                                                 \
  detail::if_group<Group, bool> name##_group(Group team, T x, Predicate test) {                    \
    return sycl::name##_group(team, static_cast<bool>(test(x)));                                   \
  }                                                                                                \
  template <class Group, class Pointer, class Predicate>                                           \
  detail::if_group<Group, bool> joint_##name(Group team, Pointer first, Pointer last,              \
                                             Predicate test) {                                     \
    const detail::membership me = detail::membership_of(team);                                     \
    bool holds = start;                                                                            \
    for (std::ptrdiff_t i = me.index; i < last - first; i += me.count)                             \
      holds = holds fold test(first[i]);                                                           \
    return sycl::name##_group(team, holds);                                                        \
  }
KB_SYCL_VOTE(any_of, false, ||)
KB_SYCL_VOTE(all_of, true, &&)
KB_SYCL_VOTE(none_of, false, ||)
#undef KB_SYCL_VOTE

// In a sub-group of one, a work-item can only name itself: any other result is unspecified.
template <class T>
T shift_group_left(sub_group, T x, sub_group::linear_id_type = 1) {
  return x;
}
template <class T>
T shift_group_right(sub_group, T x, sub_group::linear_id_type = 1) {
  return x;
}
template <class T>
T permute_group_by_xor(sub_group, T x, sub_group::linear_id_type) {
  return x;
}
template <class T>
T select_from_group(sub_group, T x, sub_group::id_type) {
  return x;
}

} // namespace sycl

#endif
