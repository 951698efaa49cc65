// Arrays that the runtime moves to wherever a command needs them.
#ifndef KERNELBIND_SYCL_BUFFER_HPP
#define KERNELBIND_SYCL_BUFFER_HPP

#include <sycl/accessor.hpp>

#include <algorithm>

namespace sycl {
namespace detail {

using memory_handle = std::shared_ptr<memory_state>;

/// `initial` may be null. It is not copied, so it must last as long as the buffer, which `owner`
/// may see to. If it `is_writable`, the buffer's contents end up there.
KB_SYCL_API memory_handle make_memory(const std::size_t *sizes, int dimensions,
                                      std::size_t element_size, std::size_t alignment,
                                      const void *initial, bool is_writable,
                                      std::shared_ptr<const void> owner);
KB_SYCL_API memory_handle make_part(const memory_handle &whole, std::size_t offset,
                                    std::size_t bytes);
KB_SYCL_API bool is_part(const memory_state &memory) noexcept;
/// Gives a new buffer the memory for its own copy on the host.
KB_SYCL_API void set_own_storage(memory_state &memory, std::shared_ptr<void> storage);
/// `receive` gets the contents when the buffer goes. It may be empty.
KB_SYCL_API void set_final_data(memory_state &memory, std::function<void(const void *)> receive);
KB_SYCL_API void set_write_back(memory_state &memory, bool writes_back);

template <class Container, class T>
using if_contiguous =
    only_if<std::is_convertible_v<
                std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))> (*)[],
                const T (*)[]> &&
            sizeof(std::size(std::declval<Container &>())) != 0>;

template <class Iterator>
using if_iterator =
    only_if<sizeof(typename std::iterator_traits<Iterator>::iterator_category) != 0>;

} // namespace detail

/// The last copy of a buffer that has host memory waits for its commands, and writes it back.
template <class T, int Dimensions, class Allocator>
class buffer : detail::handle<buffer<T, Dimensions, Allocator>>, public detail::with_properties {
  using plain = std::remove_const_t<T>;
  using extent = range<Dimensions>;

  /// The first of a constructor's two last arguments.
  struct options {
    options() = default;
    options(const Allocator &given) : allocator(given) {}
    options(const property_list &given) : list(given) {}
    template <class Property, detail::only_if<is_property_v<Property>> = 0>
    options(Property given) : list(given) {}

    Allocator allocator;
    property_list list;
  };

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = Allocator;

  buffer(const extent &size, const options &first = options(), const property_list &properties = {})
      : buffer(nullptr, false, nullptr, size, first, properties) {}
  buffer(plain *data, const extent &size, const options &first = options(),
         const property_list &properties = {})
      : buffer(data, true, nullptr, size, first, properties) {}
  template <class U, detail::only_if<std::is_same_v<U, plain>> = 0>
  buffer(const U *data, const extent &size, const options &first = options(),
         const property_list &properties = {})
      : buffer(data, false, nullptr, size, first, properties) {}
  buffer(const std::shared_ptr<T> &data, const extent &size, const options &first = options(),
         const property_list &properties = {})
      : buffer(data.get(), !std::is_const_v<T>, data, size, first, properties) {}
  buffer(const std::shared_ptr<T[]> &data, const extent &size, const options &first = options(),
         const property_list &properties = {})
      : buffer(data.get(), !std::is_const_v<T>, data, size, first, properties) {}

  template <class Container, detail::if_contiguous<Container, T> = 0>
  buffer(Container &data, const options &first = options(), const property_list &properties = {})
      : buffer(std::data(data), extent(std::size(data)), first, properties) {}

  /// Copies the elements, and writes nothing back.
  template <class Iterator, detail::if_iterator<Iterator> = 0>
  buffer(Iterator from, Iterator to, const options &first = options(),
         const property_list &properties = {})
      : buffer(copied(from, to), first, properties) {}

  /// A part of `whole`, which must be contiguous.
  buffer(buffer &whole, const id<Dimensions> &offset, const extent &size)
      : with_properties(whole), size_(size), allocator_(whole.allocator_) {
    bool has_several_rows = false;
    for (int d = 0; d < Dimensions; ++d) {
      if (size[d] > whole.size_[d] || offset[d] > whole.size_[d] - size[d])
        detail::fail(errc::invalid, "a sub-buffer's range and offset reach beyond its buffer");
      if (has_several_rows && size[d] != whole.size_[d])
        detail::fail(errc::invalid, "a sub-buffer must be a contiguous part of its buffer");
      has_several_rows = has_several_rows || size[d] > 1;
    }
    state_ = detail::make_part(whole.state_, detail::linear_id(offset, whole.size_) * sizeof(T),
                               byte_size());
  }

  extent get_range() const { return size_; }
  std::size_t size() const noexcept { return size_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  Allocator get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return detail::is_part(*state_); }

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group, extent size,
                                                   id<Dimensions> offset = {}) {
    return {*this, group, size, offset};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent size,
                                                                id<Dimensions> offset = {}) {
    return {*this, size, offset};
  }
  template <class... Arguments>
  auto get_access(Arguments &&...arguments) {
    return accessor(*this, std::forward<Arguments>(arguments)...);
  }
  template <class... Arguments>
  auto get_host_access(Arguments... arguments) {
    return host_accessor(*this, arguments...);
  }

  void set_final_data(std::nullptr_t = nullptr) { detail::set_final_data(*state_, {}); }
  template <class Iterator, detail::if_iterator<Iterator> = 0>
  void set_final_data(Iterator to) {
    if constexpr (std::is_pointer_v<Iterator>)
      if (!to)
        return set_final_data();
    detail::set_final_data(*state_, [to, count = size()](const void *from) {
      std::copy_n(static_cast<const T *>(from), count, to);
    });
  }
  template <class U>
  void set_final_data(const std::weak_ptr<U> &to) {
    detail::set_final_data(*state_, [to, count = size()](const void *from) {
      if (const auto alive = to.lock())
        std::copy_n(static_cast<const T *>(from), count, alive.get());
    });
  }
  template <class U>
  void set_final_data(const std::shared_ptr<U> &to) {
    set_final_data(std::weak_ptr<U>(to));
  }
  void set_write_back(bool writes_back = true) { detail::set_write_back(*state_, writes_back); }

  /// The same memory, as other elements or in another shape.
  template <class U, int N>
  auto reinterpret(range<N> size) const {
    using other =
        typename std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<U>>;
    if (size.size() * sizeof(U) != byte_size())
      detail::fail(errc::invalid, "a reinterpreted buffer must have as many bytes as the original");
    return detail::internals::make<buffer<U, N, other>>(state_, size, other(allocator_));
  }
  template <class U, int N = Dimensions>
  auto reinterpret() const {
    if constexpr (N == 1) {
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    } else {
      static_assert(N == Dimensions && sizeof(U) == sizeof(T), "this needs the new range");
      return reinterpret<U>(size_);
    }
  }

private:
  friend struct detail::internals;

  struct own_elements {
    std::shared_ptr<plain[]> data;
    std::size_t count;
  };

  template <class Iterator>
  static own_elements copied(Iterator from, Iterator to) {
    using category = typename std::iterator_traits<Iterator>::iterator_category;
    if constexpr (std::is_base_of_v<std::forward_iterator_tag, category>) {
      const auto count = static_cast<std::size_t>(std::distance(from, to));
      const std::shared_ptr<plain[]> data(new plain[count]);
      std::copy(from, to, data.get());
      return {data, count};
    } else {
      const std::vector<plain> read(from, to);
      return copied(read.begin(), read.end());
    }
  }

  buffer(const own_elements &own, const options &first, const property_list &properties)
      : buffer(own.data.get(), true, own.data, extent(own.count), first, properties) {}

  buffer(const void *initial, bool is_writable, std::shared_ptr<const void> owner, extent size,
         const options &first, const property_list &properties)
      : with_properties(first.list.template has_property<property::buffer::use_host_ptr>()
                            ? first.list
                            : properties),
        state_(detail::make_memory(&size[0], Dimensions, sizeof(T), alignof(T), initial,
                                   is_writable, std::move(owner))),
        size_(size), allocator_(first.allocator) {
    if constexpr (!std::is_same_v<Allocator, buffer_allocator<plain>>)
      if (const std::size_t count = size.size(); !is_writable)
        detail::set_own_storage(*state_, {allocator_.allocate(count),
                                          [from = allocator_, count](plain *storage) mutable {
                                            from.deallocate(storage, count);
                                          }});
  }

  buffer(detail::internals, detail::memory_handle state, const extent &size,
         const Allocator &allocator = {})
      : state_(std::move(state)), size_(size), allocator_(allocator) {}

  detail::memory_handle state_;
  extent size_;
  Allocator allocator_;
};

template <class T, int N>
buffer(const T *, const range<N> &, const property_list & = {}) -> buffer<T, N>;
template <class T, int N>
buffer(T *, const range<N> &, const property_list & = {}) -> buffer<T, N>;
template <class Container>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type, 1>;
template <class Iterator>
buffer(Iterator, Iterator, const property_list & = {})
    -> buffer<typename std::iterator_traits<Iterator>::value_type, 1>;
template <class T, int N, class Allocator>
buffer(buffer<T, N, Allocator> &) -> buffer<T, N, Allocator>;

} // namespace sycl

template <class T, int Dimensions, class Allocator>
struct std::hash<sycl::buffer<T, Dimensions, Allocator>> : sycl::detail::handle_hash {};

#endif
