// Which memory suits which parameter, and the compile error for an argument that does not.
#ifndef KERNELBIND_DETAIL_MISMATCH_HPP
#define KERNELBIND_DETAIL_MISMATCH_HPP

#include <kernelbind/error.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

KB_BEGIN_NAMES
namespace kb {

template <class T>
class buffer;
template <class T>
class svm;
template <class T>
class svm_ptr;

namespace arg {
template <class T>
class buffer;
template <class T>
class integer;
} // namespace arg

namespace detail {

/// Whether host elements of type Given are the kernel's elements of type Wanted.
template <class Given, class Wanted>
struct same_element {
  static constexpr bool same_integer() {
    // long and long long are distinct types with one representation, as are char and signed char.
    if constexpr (std::is_integral_v<Given> && std::is_integral_v<Wanted>)
      return sizeof(Given) == sizeof(Wanted) && !std::is_same_v<Given, bool> &&
             (std::is_signed_v<Given> == std::is_signed_v<Wanted> ||
              (std::is_same_v<Given, char> && std::is_same_v<Wanted, signed char>));
    else
      return false;
  }
  static constexpr bool value =
      std::is_same_v<Given, Wanted> || std::is_void_v<Wanted> || same_integer();
};

/// A pointer to arrays takes whole arrays, or their elements end to end.
template <class Given, class Wanted, std::size_t N>
struct same_element<Given, Wanted[N]>
    : std::disjunction<std::is_same<Given, Wanted[N]>, same_element<Given, Wanted>> {};
template <class Given, class Wanted, std::size_t N>
struct same_element<std::array<Given, N>, Wanted[N]>
    : std::bool_constant<sizeof(Given) == sizeof(Wanted) && same_element<Given, Wanted>::value> {};

/// Whether memory of Given suits a kernel's pointer to Wanted. Both may be const.
template <class Given, class Wanted>
constexpr bool suits =
    same_element<std::remove_const_t<Given>, std::remove_const_t<Wanted>>::value &&
    (std::is_const_v<Wanted> || !std::is_const_v<Given>);

enum class mismatch { none, elements, const_elements, discarded, fraction, type };

template <class Given, class Wanted>
constexpr mismatch memory_mismatch = suits<Given, Wanted>         ? mismatch::none
                                     : suits<Given, const Wanted> ? mismatch::const_elements
                                                                  : mismatch::elements;

/// The reason to give if a Given does not convert to a Parameter.
template <class Parameter, class Given>
inline constexpr mismatch reason = mismatch::type;
template <class T, class U>
inline constexpr mismatch reason<arg::buffer<T>, buffer<U>> = memory_mismatch<U, T>;
template <class T, class U>
inline constexpr mismatch reason<arg::buffer<T>, svm<U>> = memory_mismatch<U, T>;
template <class T, class U>
inline constexpr mismatch reason<arg::buffer<T>, svm_ptr<U>> = memory_mismatch<U, T>;
template <class T, class Given>
inline constexpr mismatch reason<arg::integer<T>, Given> =
    std::is_floating_point_v<Given> ? mismatch::fraction : mismatch::type;

/// A rule has the `value` for one parameter and its argument. This one is a launch's.
template <class Parameter, class Given>
struct launch_takes {
  static constexpr mismatch value = std::is_convertible_v<Given, Parameter>
                                        ? mismatch::none
                                        : reason<Parameter, std::decay_t<Given>>;
};

/// Fails to compile, in one sentence, where overloads would give a page of candidates. The compiler
/// shows the two types, and the argument's position among the kernel's or function's, from 1.
template <class Parameter, class Given, mismatch Found, std::size_t... Position>
struct argument {
  static_assert(Found != mismatch::elements, "wrong element type for this parameter");
  static_assert(Found != mismatch::const_elements, "const elements for a non-const parameter");
  static_assert(Found != mismatch::discarded, "kb::discard for a parameter that is only read");
  static_assert(Found != mismatch::fraction, "a floating-point number for an integer parameter");
  static_assert(Found != mismatch::type, "wrong type of argument for this parameter");
};

template <class T>
struct type_tag {
  using type = T;
};

/// A kernel's struct or enum has a digest in its real name, which is what compilers print in a
/// template's arguments. A generated header overloads this for each, to give a class of
/// kb::kernel_type that has just the kernel's name for it.
template <class T>
type_tag<T> kernel_name(type_tag<T>);

/// T as a message should show it.
template <class T>
struct shown : decltype(kernel_name(type_tag<T>())){};
template <class T>
using shown_t = typename shown<T>::type;
template <class T>
struct shown<const T> : type_tag<const shown_t<T>> {};
template <class T, std::size_t N>
struct shown<T[N]> : type_tag<shown_t<T>[N]> {};
template <class T, std::size_t N>
struct shown<const T[N]> : type_tag<const shown_t<T>[N]> {};
template <template <class> class Holder, class T>
struct shown<Holder<T>> : type_tag<Holder<shown_t<T>>> {};

/// Its `type` fails to compile when it is instantiated.
template <class Parameter, class Given, mismatch Found, std::size_t... Position>
struct wrong_argument : type_tag<argument<shown_t<Parameter>, shown_t<Given>, Found, Position...>> {
};

} // namespace detail
} // namespace kb
KB_END_NAMES

#endif
