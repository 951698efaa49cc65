// What the outliner's copy of a source uses to tell its kernels apart.
//
// Two compilers name a lambda differently, and nothing outside a function can name its classes. So
// the copy gives each such type a site: a number for its place, with the template arguments and the
// captured types there. The end of the copy finds kernels by matching their sites.
//
// This comes before the user's first line, so it includes nothing.
#ifndef KERNELBIND_SYCL_DETAIL_SITES_HPP
#define KERNELBIND_SYCL_DETAIL_SITES_HPP

// The two compilers take a lambda's attributes in different places.
#ifdef __clang__
#define KB_SYCL_CLANG_ATTRIBUTES(...) __attribute__((__VA_ARGS__))
#define KB_SYCL_GCC_ATTRIBUTES(...)
#else
#define KB_SYCL_CLANG_ATTRIBUTES(...)
#define KB_SYCL_GCC_ATTRIBUTES(...) __attribute__((__VA_ARGS__))
#endif

namespace sycl::detail::sites {

template <unsigned Number>
struct site_number {};

template <unsigned Number, class... Context>
struct site {
  /// As a member, it keeps the namespaces of `Context` out of argument-dependent lookup.
  template <class Lambda>
  struct closure : Lambda {
    using kernelbind_site = site;
  };

  /// An operator needs nothing after the lambda, whose two ends may be in different macros.
  template <class Lambda>
  constexpr closure<Lambda> operator->*(Lambda &&lambda) const {
    return {static_cast<Lambda &&>(lambda)};
  }

  static site numbered(site_number<Number>);
};

/// Fails at once, and softly, for a type with no site or with another number.
template <class Type, unsigned Number>
using site_of = decltype(Type::kernelbind_site::numbered(site_number<Number>()));

template <class...>
struct type_list {
  using type = void;
};
template <auto...>
struct value_list;
template <template <class...> class...>
struct template_list;

template <class Type>
struct unqualified {
  using type = Type;
};
template <class Type>
struct unqualified<const Type> : unqualified<Type> {};
template <class Type>
struct unqualified<Type &> : unqualified<Type> {};
template <class Type>
struct unqualified<Type &&> : unqualified<Type> {};

/// Compilers disagree on whether `decltype` of an outer lambda's capture is const.
template <class... Types>
using captured = type_list<typename unqualified<Types>::type...>;

template <class Element, decltype(sizeof 0) Count>
using array_of = Element[Count];

template <bool>
struct only_if {};
template <>
struct only_if<true> {
  using type = void;
};

template <class, class>
inline constexpr bool same_type = false;
template <class Type>
inline constexpr bool same_type<Type, Type> = true;

template <class Type, bool Agrees>
struct same_layout {
  static_assert(Agrees, "the host and the device lay out this type differently. Look for an #if in "
                        "it, or for a flag that `kernelbind sycl` was not given");
  using type = void;
};

/// These show the flags that change the layout of every type.
enum plain_enum { plain_enumerator };
struct padded_struct {
  char first;
  long long second;
};

} // namespace sycl::detail::sites

#endif
