// Typed buffers.
#ifndef KERNELBIND_BUFFER_HPP
#define KERNELBIND_BUFFER_HPP

#include <kernelbind/detail/memory.hpp>
#include <kernelbind/mapping.hpp>
#include <kernelbind/rect.hpp>

KB_BEGIN_NAMES
namespace kb {

template <class T>
class slice;

namespace detail {

class image_base;

/// A run of a buffer's elements, with the transfers that buffers and slices both have. Host memory
/// is a contiguous range or {pointer, count}, with exactly size() elements.
template <class T>
class elements : public memory {
public:
  using value_type = std::remove_const_t<T>;

  std::size_t size() const noexcept { return size_.value; }
  std::size_t size_bytes() const noexcept { return size() * sizeof(T); }
  bool empty() const noexcept { return size() == 0; }

  /// `length` elements from `first` on, for transfers. Any offset will do.
  kb::slice<T> slice(count first, count length) const {
    return kb::slice<T>(part(first.value, length.value));
  }

  /// Waits, and returns a std::vector of the elements.
  auto read(const transfer &how = {}) const {
    return read_vector<value_type>(size(), [&](void *data) {
      submit(how).finish(kb_read_buffer, handle(), offset_bytes(), size_bytes(), data);
    });
  }

  /// Reads into `host`, and waits.
  void read(host_span<value_type> host, const transfer &how = {}) const {
    submit(how).finish(kb_read_buffer, handle(), offset_bytes(), matched(host), host.data);
  }

  /// `host` must stay until the transfer has finished.
  event read_async(lasting_span<value_type> host, const transfer &how = {}) const {
    return submit(how).start(kb_read_buffer, handle(), offset_bytes(), matched(host), host.data);
  }

  /// Writes from `host`, and waits.
  void write(host_span<const T> host, const transfer &how = {}) const {
    check_writable<T>();
    submit(how).finish(kb_write_buffer, handle(), offset_bytes(), matched(host), host.data);
  }
  void write(std::initializer_list<value_type> values, const transfer &how = {}) const {
    write(host_span<const T>(values.begin(), values.size()), how);
  }

  /// `host` must stay, unchanged, until the transfer has finished.
  event write_async(lasting_span<const T> host, const transfer &how = {}) const {
    check_writable<T>();
    return submit(how).start(kb_write_buffer, handle(), offset_bytes(), matched(host), host.data);
  }

  /// Sets every element, without waiting.
  event fill(const value_type &value, const transfer &how = {}) const {
    check_writable<T>();
    return submit(how).start(kb_fill_buffer, handle(), offset_bytes(), size_bytes(), &value,
                             sizeof(T));
  }

  /// Copies to a buffer or slice of the same size and of any context, without waiting.
  event copy_to(const elements<value_type> &to, const transfer &how = {}) const {
    check_same_count(to.size(), "the destination", size());
    return submit_copy(how, to).start(kb_copy_buffer, handle(), offset_bytes(), to.handle(),
                                      to.offset_bytes(), size_bytes());
  }

  /// Waits, and gives the host the elements in place.
  template <map_mode Mode = default_map_mode<T>>
  [[nodiscard]] mapping<mapped_t<T, Mode>> map(const transfer &how = {}) const {
    return map_async<Mode>(how).get();
  }

  template <map_mode Mode = default_map_mode<T>>
  [[nodiscard]] pending_mapping<mapped_t<T, Mode>> map_async(const transfer &how = {}) const {
    return {how, {home(), *this, {}}, size(), [this](const kb_transfer *raw, void **mapped) {
              return kb_map_buffer(raw, handle(), offset_bytes(), size_bytes(),
                                   static_cast<cl_map_flags>(Mode), mapped);
            }};
  }

protected:
  elements() = default;
  elements(memory whole, std::size_t first, std::size_t length) noexcept
      : memory(std::move(whole)), first_(first), size_(length) {}
  template <class U>
  explicit elements(const elements<U> &other)
      : memory(other), first_(other.first_), size_(other.size_) {}

  // Protected, so that a slice cannot be assigned to a buffer through their base.
  elements(const elements &) = default;
  elements(elements &&) noexcept = default;
  elements &operator=(const elements &) = default;
  elements &operator=(elements &&) noexcept = default;

  std::size_t offset_bytes() const noexcept { return first_.value * sizeof(T); }

  elements part(std::size_t first, std::size_t length) const {
    if (first > size() || length > size() - first)
      fail(CL_INVALID_VALUE, "cannot take " + std::to_string(length) + " elements at offset " +
                                 std::to_string(first) + " out of " + std::to_string(size()));
    return {*this, first_.value + first, length};
  }

private:
  template <class>
  friend class elements;
  template <class>
  friend class kb::buffer;
  friend class image_base;

  template <class Span>
  std::size_t matched(const Span &host) const {
    check_same_count(host.size, "the host range", size());
    return size_bytes();
  }

  reset_on_move<std::size_t> first_, size_;
};

} // namespace detail

/// Some of a buffer's elements, from slice(). It keeps the buffer alive. A kernel cannot take it:
/// see buffer::sub_buffer().
template <class T>
class slice : public detail::elements<T> {
public:
  slice() = default;

  /// Where it begins in the buffer, in elements.
  std::size_t offset() const noexcept { return this->offset_bytes() / sizeof(T); }

private:
  friend class detail::elements<T>;

  // The handle is the whole buffer's, so it must not pass for a kernel's argument.
  using detail::elements<T>::handle;
  using detail::elements<T>::identity;

  explicit slice(detail::elements<T> &&part) : detail::elements<T>(std::move(part)) {}
};

/// An array of T on a device. Copies share it, and kernels only read a buffer<const T>.
///
/// It is made in the context of the queue `home`, which its transfers then use by default.
template <class T>
class buffer : public detail::elements<T> {
  using base = detail::elements<T>;

public:
  using typename base::value_type;

  /// No buffer: a kernel sees a null pointer.
  buffer() = default;

  /// `length` elements with undefined values.
  explicit buffer(detail::count length, const detail::queue_ref &home = {})
      : buffer(kb_create_buffer, nullptr, length.value, home) {}

  /// A copy of a contiguous range.
  template <class Range,
            detail::require<std::is_constructible_v<detail::host_span<const T>, const Range &>> = 0>
  explicit buffer(const Range &host, const detail::queue_ref &home = {})
      : buffer(detail::host_span<const T>(host).data, detail::host_span<const T>(host).size, home) {
  }

  /// A copy of `length` elements at `first`.
  template <class U, detail::require<detail::same_or_less_const<U, const T>> = 0>
  buffer(U *first, detail::count length, const detail::queue_ref &home = {})
      : buffer(kb_create_buffer, given(first, length.value), length.value, home) {}

  /// Deleted, as {3} could mean three elements or one. Write buffer(3) or buffer::of({3}).
  template <class Number, detail::require<std::is_arithmetic_v<Number>> = 0>
  buffer(std::initializer_list<Number> use_parentheses_for_a_count_and_of_for_values) = delete;

  template <class U, detail::require<std::is_same_v<const U, T> && !std::is_same_v<U, T>> = 0>
  buffer(const buffer<U> &writable) : base(writable) {}

  static buffer of(std::initializer_list<value_type> values, const detail::queue_ref &home = {}) {
    return buffer(values.begin(), values.size(), home);
  }

  /// `length` copies of `value`. It waits, so that any queue may use the result.
  static buffer filled(detail::count length, const value_type &value,
                       const detail::queue_ref &home = {}) {
    buffer made(length, home);
    made.submit({}).finish(kb_fill_buffer, made.handle(), std::size_t{0}, made.size_bytes(), &value,
                           sizeof(T));
    return made;
  }

  /// A buffer over `host`, which must outlive it and its commands. A device that shares the host's
  /// memory then needs no copy. Map the buffer before the host uses the elements.
  static buffer wrap(detail::lasting_span<T> host, const detail::queue_ref &home = {}) {
    return buffer(kb_wrap_host_memory, const_cast<value_type *>(host.data), host.size, home);
  }

  /// Shares a cl_mem, a cl::Buffer or a Boost.Compute buffer, as the whole elements that fit in it.
  static buffer borrow(detail::any<cl_mem> other, const detail::queue_ref &home = {}) {
    detail::check_element<T>();
    detail::memory whole = detail::borrow_memory(home, other.raw, CL_MEM_OBJECT_BUFFER);
    const std::size_t bytes =
        whole ? detail::info<std::size_t>(clGetMemObjectInfo, other.raw, CL_MEM_SIZE) : 0;
    return buffer(std::move(whole), bytes / sizeof(T));
  }

  /// The same bytes as elements of another type, whose size must divide them.
  template <class U>
  buffer<U> as() const {
    detail::check_element<U>();
    static_assert(std::is_const_v<U> || !std::is_const_v<T>, "as() cannot take const away");
    if (this->size_bytes() % sizeof(U) != 0)
      detail::fail(CL_INVALID_VALUE, "a buffer of " + std::to_string(this->size_bytes()) +
                                         " bytes is no whole number of elements of " +
                                         std::to_string(sizeof(U)) + " bytes");
    return buffer<U>(detail::memory(*this), this->size_bytes() / sizeof(U));
  }

  /// A part that a kernel can take. Its offset in bytes must be a multiple of the device's
  /// CL_DEVICE_MEM_BASE_ADDR_ALIGN.
  buffer sub_buffer(detail::count first, detail::count length) const {
    const base wanted = this->part(first.value, length.value);
    if (!*this)
      return {};
    return buffer(detail::make_memory(this->home(), kb_create_sub_buffer, this->handle(),
                                      wanted.offset_bytes(), wanted.size_bytes()),
                  length.value);
  }

  /// A box of the elements, seen as a grid, for transfers.
  kb::rect<T> rect(const region &box) const { return {*this, box}; }

private:
  template <class>
  friend class buffer;

  static constexpr cl_mem_flags flags = std::is_const_v<T> ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;

  buffer(detail::memory whole, std::size_t length) : base(std::move(whole), 0, length) {}

  template <class Create, class Pointer>
  buffer(Create function, Pointer data, std::size_t length, const detail::queue_ref &home)
      : buffer(detail::make_memory(home, function, home.handle(), flags,
                                   detail::product(length, sizeof(T)), data),
               length) {
    detail::check_element<T>();
  }

  static const void *given(const T *first, std::size_t length) {
    if (!first && length)
      detail::fail(CL_INVALID_HOST_PTR,
                   "cannot copy " + std::to_string(length) + " elements from a null pointer");
    return first;
  }
};

template <class Range, class... Queue>
buffer(const Range &, const Queue &...)
    -> buffer<std::remove_const_t<detail::element_of<const Range>>>;

/// Shares an object of yours, given as a raw handle or as a wrapper of opencl.hpp or Boost.Compute.
///
/// borrow<float>(memory, queue) gives a buffer<float> whose transfers use `queue`. Where T is an
/// image, pipe, sampler, queue, event, context or device, it gives a T.
template <class T, class Object, class... Queue>
auto borrow(const Object &object, const Queue &...home) {
  if constexpr (std::is_base_of_v<detail::borrowable, T>)
    return T::borrow(object, home...);
  else
    return buffer<T>::borrow(object, home...);
}

} // namespace kb
KB_END_NAMES

#endif
