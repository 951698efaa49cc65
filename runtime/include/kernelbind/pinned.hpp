// Host memory that a device reads and writes at its full rate.
#ifndef KERNELBIND_PINNED_HPP
#define KERNELBIND_PINNED_HPP

#include <kernelbind/detail/memory.hpp>
#include <kernelbind/mapping.hpp>

KB_BEGIN_NAMES
namespace kb {

/// A contiguous range on the host. Copies share it, and the last must outlive its transfers.
template <class T>
class pinned : public detail::host_range<pinned<T>, T> {
  static_assert(alignof(T) <= 4096, "pinned memory is aligned to 4096 bytes");

public:
  pinned() = default;

  /// `length` elements with undefined values, for the devices of the context of `home`.
  explicit pinned(detail::count length, detail::any<cl_command_queue> home = {})
      : size_(length.value) {
    detail::check_element<T>();
    void *memory = detail::create<void *>(kb_allocate_pinned, home.raw,
                                          detail::product(length.value, sizeof(T)));
    owner_ = detail::share::of([memory] { kb_free_pinned(memory); });
    data_ = static_cast<T *>(memory);
  }

  /// Deleted, as {3} could mean three elements or one. Write pinned(3).
  template <class Number, detail::require<std::is_arithmetic_v<Number>> = 0>
  pinned(std::initializer_list<Number> use_parentheses_for_a_count) = delete;

  T *data() const noexcept { return data_.value; }
  std::size_t size() const noexcept { return size_.value; }

private:
  detail::share owner_;
  detail::reset_on_move<T *> data_;
  detail::reset_on_move<std::size_t> size_;
};

} // namespace kb
KB_END_NAMES

#endif
