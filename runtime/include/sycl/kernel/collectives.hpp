// The three exchanges within a work-group that all group algorithms are made of.
//
// OpenCL C 1.2 has only barriers and local memory, whose size must be known before the group's
// is. So each type has a fixed square of slots, which the work-items use in turns if there are more
// of them. The order of operations depends only on the group's size.
#ifndef KERNELBIND_SYCL_KERNEL_COLLECTIVES_HPP
#define KERNELBIND_SYCL_KERNEL_COLLECTIVES_HPP

#include <sycl/kernel/group.hpp>

namespace sycl::detail {

/// The slots take at most 2 KiB, unless four values take more.
template <class T>
inline constexpr unsigned slot_row = sizeof(T) <= 8     ? 16
                                     : sizeof(T) <= 32  ? 8
                                     : sizeof(T) <= 128 ? 4
                                                        : 2;
template <class T>
inline constexpr unsigned slot_count = slot_row<T> * slot_row<T>;

/// Each exchange leaves the slots free. One more follows them, which only reduce() uses.
template <class T>
T *slots() {
#ifdef __SYCL_DEVICE_ONLY__
  // Local variables cannot have constructors.
  using Unit = std::conditional_t<std::is_arithmetic_v<T>, T, uint_of_size<alignof(T)>>;
  alignas(T) static __attribute__((opencl_local, loader_uninitialized)) Unit
      group_slots[(slot_count<T> + 1) * sizeof(T) / sizeof(Unit)];
  return reinterpret_cast<T *>(static_cast<Unit *>(group_slots));
#else
  __builtin_trap();
#endif
}

inline void local_barrier() { barrier(access::fence_space::local_space); }

/// Which of a group's work-items this is, and how many of the first take part.
struct membership {
  unsigned index, count;
};

template <class Group>
membership membership_of(const Group &team) {
  return {static_cast<unsigned>(team.get_local_linear_id()),
          static_cast<unsigned>(team.get_local_linear_range())};
}

template <class Group, class T>
T broadcast(const Group &team, const T &x, [[maybe_unused]] std::size_t from) {
  if constexpr (std::is_same_v<Group, sub_group>) {
    return x;
  } else {
    T *const slot = slots<T>();
    if (team.get_local_linear_id() == from)
      *slot = x;
    local_barrier();
    const T result = *slot;
    local_barrier();
    return result;
  }
}

/// Combines every `step`th of the values from `first` to before `end`.
template <class T, class Op>
T fold(const T *values, unsigned first, unsigned end, unsigned step, const Op &op) {
  T total = values[first];
  for (unsigned i = first + step; i < end; i += step)
    total = static_cast<T>(op(total, values[i]));
  return total;
}

/// Gives each work-item the members' values combined. There is at least one member.
///
/// Two short loops take fewer barriers than a tree, and on a CPU each barrier is a pass over the
/// group.
template <class Group, class T, class Op>
T reduce([[maybe_unused]] membership me, T x, [[maybe_unused]] const Op &op) {
  if constexpr (std::is_same_v<Group, sub_group>) {
    return x;
  } else {
    constexpr unsigned row = slot_row<T>, size = slot_count<T>;
    T *const slot = slots<T>();
    unsigned first = 0;
    do {
      if (const unsigned i = me.index - first; i < size && me.index < me.count)
        slot[i] = first == 0 ? x : static_cast<T>(op(slot[i], x));
      local_barrier();
    } while ((first += size) < me.count);

    const unsigned used = me.count < size ? me.count : size, columns = used < row ? used : row;
    if (me.index < columns)
      slot[me.index] = detail::fold(slot, me.index, used, row, op);
    local_barrier();
    if (me.index == 0)
      slot[size] = detail::fold(slot, 0, columns, 1, op);
    local_barrier();
    return slot[size];
  }
}

/// Gives each member the values before its own combined, and if `Inclusive` its own too. They
/// follow `carry` if `has_carry`, which an exclusive scan needs. `carry` becomes the total.
template <class Group, bool Inclusive, class T, class Op>
T scan([[maybe_unused]] membership me, T x, T &carry, bool has_carry, const Op &op) {
  T result = carry;
  if constexpr (std::is_same_v<Group, sub_group>) {
    carry = has_carry ? static_cast<T>(op(carry, x)) : x;
    return Inclusive ? carry : result;
  } else {
    constexpr unsigned row = slot_row<T>, size = slot_count<T>;
    T *const slot = slots<T>();
    // The first `count` values, once each row is scanned by itself, and then the full rows' ends.
    const auto prefix = [&](unsigned count) -> T {
      const unsigned in_full_rows = count / row * row;
      if (in_full_rows == 0 || in_full_rows == count)
        return slot[count - 1];
      return static_cast<T>(op(slot[in_full_rows - 1], slot[count - 1]));
    };
    unsigned first = 0;
    do {
      const unsigned used = me.count - first < size ? me.count - first : size, i = me.index - first;
      if (i < used)
        slot[i] = i == 0 && (has_carry || first > 0) ? static_cast<T>(op(carry, x)) : x;
      local_barrier();
      for (unsigned j = me.index * row + 1; j < used && j % row != 0; ++j)
        slot[j] = static_cast<T>(op(slot[j - 1], slot[j]));
      local_barrier();
      if (me.index == 0)
        for (unsigned j = 2 * row - 1; j < used; j += row)
          slot[j] = static_cast<T>(op(slot[j - row], slot[j]));
      local_barrier();
      if (i < used)
        result = Inclusive || i > 0 ? prefix(i + Inclusive) : carry;
      carry = prefix(used);
      local_barrier();
    } while ((first += size) < me.count);
    return result;
  }
}

} // namespace sycl::detail

#endif
