// Atomic operations on 32 and 64 bits. OpenCL C 1.2 has only relaxed ones, so a stronger order
// adds fences.
#ifndef KERNELBIND_SYCL_ATOMIC_HPP
#define KERNELBIND_SYCL_ATOMIC_HPP

#include <sycl/detail/opencl_c.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {
namespace detail {

/// OpenCL C's flags for both kinds of memory, and 8 if other work-groups must see the order too.
constexpr unsigned fence_flags(memory_scope scope) {
  return unsigned(access::fence_space::global_and_local) |
         (scope > memory_scope::work_group ? 8 : 0);
}

} // namespace detail

inline void atomic_fence(memory_order order, [[maybe_unused]] memory_scope scope) {
  if (order != memory_order::relaxed)
    KB_SYCL_EITHER(kb_opencl::mem_fence<void>(detail::fence_flags(scope)),
                   __atomic_thread_fence(__ATOMIC_SEQ_CST));
}

} // namespace sycl

// Defines detail::atomics::name(p, x...) for integers, which gives the value from before.
#define KB_SYCL_ATOMIC(name, on_host)                                                              \
  namespace kb_opencl {                                                                            \
  KB_SYCL_BUILTIN(atomic_##name, nothrow)                                                          \
  KB_SYCL_BUILTIN(atom_##name, nothrow)                                                            \
  }                                                                                                \
  namespace sycl::detail::atomics {                                                                \
  template <class T, class... X>                                                                   \
  T fetch_##name(T *p, X... x) {                                                                   \
    if constexpr (sizeof(T) == 4)                                                                  \
      return KB_SYCL_EITHER(kb_opencl::atomic_##name<T>(p, x...), on_host);                        \
    else                                                                                           \
      return KB_SYCL_EITHER(kb_opencl::atom_##name<T>(p, x...), on_host);                          \
  }                                                                                                \
  }

namespace sycl::detail::atomics {

/// Stores `x` on the host if it is on that side of the old value.
template <class T>
T host_extreme(T *p, bool is_max, T x) {
  T old = __atomic_load_n(p, __ATOMIC_RELAXED);
  while ((is_max ? old < x : x < old) &&
         !__atomic_compare_exchange_n(p, &old, x, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return old;
}

} // namespace sycl::detail::atomics

// NOLINTBEGIN(bugprone-branch-clone): the branches differ on the device.
KB_SYCL_ATOMIC(add, __atomic_fetch_add(p, x..., __ATOMIC_RELAXED))
KB_SYCL_ATOMIC(sub, __atomic_fetch_sub(p, x..., __ATOMIC_RELAXED))
KB_SYCL_ATOMIC(and, __atomic_fetch_and(p, x..., __ATOMIC_RELAXED))
KB_SYCL_ATOMIC(or, __atomic_fetch_or(p, x..., __ATOMIC_RELAXED))
KB_SYCL_ATOMIC(xor, __atomic_fetch_xor(p, x..., __ATOMIC_RELAXED))
KB_SYCL_ATOMIC(xchg, __atomic_exchange_n(p, x..., __ATOMIC_RELAXED))
KB_SYCL_ATOMIC(cmpxchg, __sync_val_compare_and_swap(p, x...))
KB_SYCL_ATOMIC(min, host_extreme(p, false, x...))
KB_SYCL_ATOMIC(max, host_extreme(p, true, x...))
// NOLINTEND(bugprone-branch-clone)
#undef KB_SYCL_ATOMIC

namespace sycl {
namespace detail::atomics {

/// The fences around an operation of some order.
class fences {
public:
  fences(memory_order order, memory_scope scope) : order_(order), scope_(scope) {
    if (order != memory_order::acquire)
      atomic_fence(order, scope);
  }
  fences(const fences &) = delete;
  ~fences() {
    if (order_ != memory_order::release)
      atomic_fence(order_, scope_);
  }

private:
  memory_order order_;
  memory_scope scope_;
};

} // namespace detail::atomics

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) &&
                    (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes integers, floating-point numbers and pointers of 32 or 64 bits");
  using bits = detail::opencl_int<T>;
  using fences = detail::atomics::fences;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::acquire : DefaultOrder;
  static constexpr memory_order default_write_order =
      DefaultOrder == memory_order::acq_rel ? memory_order::release : DefaultOrder;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T &object) : address_(reinterpret_cast<bits *>(&object)) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  bool is_lock_free() const noexcept { return true; }

  T load(memory_order order = default_read_order,
         memory_scope scope = DefaultScope) const noexcept {
    const fences around(order, scope);
    return sycl::bit_cast<T>(detail::atomics::fetch_add(address_, bits{0}));
  }
  operator T() const noexcept { return load(); }
  void store(T value, memory_order order = default_write_order,
             memory_scope scope = DefaultScope) const noexcept {
    exchange(value, order, scope);
  }
  T operator=(T value) const noexcept {
    store(value);
    return value;
  }
  T exchange(T value, memory_order order = DefaultOrder,
             memory_scope scope = DefaultScope) const noexcept {
    const fences around(order, scope);
    return sycl::bit_cast<T>(detail::atomics::fetch_xchg(address_, sycl::bit_cast<bits>(value)));
  }

  bool compare_exchange_strong(T &expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    const fences around(order, scope);
    const auto wanted = sycl::bit_cast<bits>(expected);
    const bits found =
        detail::atomics::fetch_cmpxchg(address_, wanted, sycl::bit_cast<bits>(desired));
    if (found != wanted)
      expected = sycl::bit_cast<T>(found);
    return found == wanted;
  }
  bool compare_exchange_strong(T &expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = DefaultScope) const noexcept {
    const fences around(failure, scope);
    return compare_exchange_strong(expected, desired, success, scope);
  }
  template <class... Orders>
  bool compare_exchange_weak(T &expected, T desired, Orders... orders) const noexcept {
    return compare_exchange_strong(expected, desired, orders...);
  }

  // `result` is the new value, from `old` and `x`.
#define KB_SYCL_FETCH(name, result)                                                                \
  T fetch_##name(difference_type x, memory_order order = DefaultOrder,                             \
                 memory_scope scope = DefaultScope) const noexcept {                               \
    const fences around(order, scope);                                                             \
    if constexpr (std::is_floating_point_v<T>)                                                     \
      return update([x](T old) { return result; });                                                \
    else                                                                                           \
      return sycl::bit_cast<T>(detail::atomics::fetch_##name(address_, operand(x)));               \
  }
#define KB_SYCL_COMPOUND(name, op)                                                                 \
  KB_SYCL_FETCH(name, old op x)                                                                    \
  T operator op##=(difference_type x) const noexcept {                                             \
    if constexpr (std::is_integral_v<T>) /* Atomics wrap around. */                                \
      return static_cast<T>(std::make_unsigned_t<T>(fetch_##name(x))                               \
                                op std::make_unsigned_t<T>(x));                                    \
    else                                                                                           \
      return fetch_##name(x) op x;                                                                 \
  }
  KB_SYCL_COMPOUND(add, +)
  KB_SYCL_COMPOUND(sub, -)
  KB_SYCL_COMPOUND(and, &)
  KB_SYCL_COMPOUND(or, |)
  KB_SYCL_COMPOUND(xor, ^)
  KB_SYCL_FETCH(min, x < old ? x : old)
  KB_SYCL_FETCH(max, old < x ? x : old)
#undef KB_SYCL_COMPOUND
#undef KB_SYCL_FETCH

  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }
  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }

private:
  static bits operand(difference_type x) {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<bits>(x) * sizeof(std::remove_pointer_t<T>);
    else
      return static_cast<bits>(x);
  }

  template <class F>
  T update(F next) const {
    T old = load(memory_order::relaxed);
    while (!compare_exchange_strong(old, next(old), memory_order::relaxed)) {
    }
    return old;
  }

  bits *address_;
};

/// The atomics of SYCL 1.2.1.
template <class T, access::address_space Space = access::address_space::global_space>
class atomic : public atomic_ref<T, memory_order::relaxed, memory_scope::device, Space> {
public:
  template <class U, access::decorated Decorated>
  atomic(multi_ptr<U, Space, Decorated> pointer) : atomic::atomic_ref(*pointer) {}
};

#define KB_SYCL_FREE_FUNCTION(name)                                                                \
  template <class T, access::address_space Space, class... A>                                      \
  auto atomic_##name(atomic<T, Space> object, A &&...arguments) {                                  \
    return object.name(arguments...);                                                              \
  }
KB_SYCL_FREE_FUNCTION(load)
KB_SYCL_FREE_FUNCTION(store)
KB_SYCL_FREE_FUNCTION(exchange)
KB_SYCL_FREE_FUNCTION(compare_exchange_strong)
KB_SYCL_FREE_FUNCTION(fetch_add)
KB_SYCL_FREE_FUNCTION(fetch_sub)
KB_SYCL_FREE_FUNCTION(fetch_and)
KB_SYCL_FREE_FUNCTION(fetch_or)
KB_SYCL_FREE_FUNCTION(fetch_xor)
KB_SYCL_FREE_FUNCTION(fetch_min)
KB_SYCL_FREE_FUNCTION(fetch_max)
#undef KB_SYCL_FREE_FUNCTION

} // namespace sycl

#endif
