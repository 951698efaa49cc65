// Parameters for counts and for host memory.
#ifndef KERNELBIND_DETAIL_SIZES_HPP
#define KERNELBIND_DETAIL_SIZES_HPP

#include <kernelbind/detail/handle.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <vector>

KB_BEGIN_NAMES
namespace kb::detail {

[[noreturn]] KB_COLD inline void fail_negative(long long number) {
  fail(CL_INVALID_VALUE, "a size or offset cannot be negative, but is " + std::to_string(number));
}

template <class T>
constexpr bool is_whole_number = (std::is_integral_v<T> && !std::is_same_v<T, bool>) ||
                                 (std::is_enum_v<T> && std::is_convertible_v<T, int>);

/// A size or offset of any integer type. A negative one throws, where size_t would wrap.
struct count {
  template <class T, require<is_whole_number<T>> = 0>
  count(T number) : value(static_cast<std::size_t>(number)) {
    if constexpr (std::is_signed_v<decltype(+number)>) {
      if (+number < 0)
        fail_negative(number);
    }
    if constexpr (sizeof(T) > sizeof(std::size_t)) {
      if (static_cast<T>(value) != number)
        fail(CL_INVALID_VALUE, "a size or offset does not fit in size_t");
    }
  }

  std::size_t value;
};

inline kb_range range_of(const kb_range &range) { return range; }
inline kb_range range_of(count x) { return {1, {x.value, 0, 0}}; }
inline kb_range range_of(count x, count y) { return {2, {x.value, y.value, 0}}; }
inline kb_range range_of(count x, count y, count z) { return {3, {x.value, y.value, z.value}}; }

inline std::size_t product(std::size_t a, std::size_t b) {
  if (b != 0 && a > SIZE_MAX / b)
    fail(CL_INVALID_BUFFER_SIZE,
         "a size of " + std::to_string(a) + " x " + std::to_string(b) + " does not fit in size_t");
  return a * b;
}

inline std::size_t volume(const kb_range &range) {
  std::size_t result = 1;
  for (cl_uint i = 0; i < range.dimensions && i < 3; ++i)
    result = product(result, range.size[i]);
  return result;
}

inline void check_same_count(std::size_t given, const char *what, std::size_t wanted) {
  if (given != wanted)
    fail(CL_INVALID_VALUE, std::string(what) + " has " + std::to_string(given) +
                               " elements, but the transfer has " + std::to_string(wanted));
}

/// The elements of a range that has data() and size(), or of an array.
template <class Range, class = void>
struct range_traits {};
template <class Range>
struct range_traits<Range, std::void_t<decltype(*std::declval<Range &>().data()),
                                       decltype(std::declval<Range &>().size())>> {
  using element = std::remove_pointer_t<decltype(std::declval<Range &>().data())>;
  static element *data(Range &range) { return range.data(); }
  static std::size_t size(Range &range) { return static_cast<std::size_t>(range.size()); }
};
template <class T, std::size_t N>
struct range_traits<T[N]> {
  using element = T;
  static T *data(T (&array)[N]) { return array; }
  static std::size_t size(T (&)[N]) { return N; }
};

template <class Range>
using element_of = typename range_traits<std::remove_reference_t<Range>>::element;

/// Whether `From` is `To`, or `To` without its const.
template <class From, class To>
// NOLINTNEXTLINE(misc-redundant-expression): the sides are alike only when From is const
constexpr bool same_or_less_const = std::is_same_v<From, To> || std::is_same_v<const From, To>;

/// Whether a range, like std::span, only points to its elements.
template <class Range, class = void>
struct is_view : std::false_type {};
template <class Range>
struct is_view<Range, std::void_t<typename Range::element_type>>
    : std::is_trivially_copyable<Range> {};

/// Host memory: a contiguous range, or {pointer, count}. With `Lasting`, which asynchronous calls
/// ask for, it refuses a temporary that owns its elements.
template <class T, bool Lasting = false>
struct host_span {
  template <class Range, require<same_or_less_const<element_of<Range>, T> &&
                                 (std::is_lvalue_reference_v<Range> ||
                                  is_view<std::remove_reference_t<Range>>::value ||
                                  (!Lasting && std::is_const_v<T>))> = 0>
  host_span(Range &&range)
      : data(range_traits<std::remove_reference_t<Range>>::data(range)),
        size(range_traits<std::remove_reference_t<Range>>::size(range)) {}
  template <class U, require<same_or_less_const<U, T>> = 0>
  host_span(U *first, count elements) : data(first), size(elements.value) {}

  std::size_t bytes() const { return product(size, sizeof(T)); }

  T *data;
  std::size_t size;
};

template <class T>
using lasting_span = host_span<T, true>;

/// The same for pixels, whose host type is the caller's choice.
template <class Void, bool Lasting = false>
struct host_bytes {
  template <class T>
  using like = std::conditional_t<std::is_const_v<Void>, const T, T>;
  template <class T>
  static constexpr bool suits =
      std::is_convertible_v<T *, Void *> && std::is_trivially_copyable_v<T>;

  template <class Range, class T = element_of<Range>,
            require<suits<T> && std::is_constructible_v<host_span<like<T>, Lasting>, Range>> = 0>
  host_bytes(Range &&range) {
    const host_span<like<T>, Lasting> span(std::forward<Range>(range));
    data = span.data;
    size = span.bytes();
  }
  template <class T, require<suits<T>> = 0>
  host_bytes(T *first, count elements) : data(first), size(product(elements.value, sizeof(T))) {}

  Void *data;
  std::size_t size;
};

/// A vector of `size` elements, which `read` is given a pointer to.
template <class T, class Read>
std::vector<T> read_vector(std::size_t size, Read read) {
  if constexpr (std::is_same_v<T, bool>) {
    // std::vector<bool> holds bits.
    const auto bytes = read_vector<unsigned char>(size, read);
    return std::vector<bool>(bytes.begin(), bytes.end());
  } else {
    std::vector<T> elements(size);
    read(static_cast<void *>(elements.data()));
    return elements;
  }
}

} // namespace kb::detail
KB_END_NAMES

#endif
