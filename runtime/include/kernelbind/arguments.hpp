// The parameter types of kernel objects. Each converts from exactly what its parameter may be
// given, which is how a wrong call fails to compile.
#ifndef KERNELBIND_ARGUMENTS_HPP
#define KERNELBIND_ARGUMENTS_HPP

#include <kernelbind/buffer.hpp>
#include <kernelbind/detail/mismatch.hpp>
#include <kernelbind/image.hpp>
#include <kernelbind/pipe.hpp>
#include <kernelbind/svm.hpp>

#include <cstring>

KB_BEGIN_NAMES
namespace kb {
namespace detail {

/// A value of 4 or 8 bytes, with its bits for an identity.
template <class T>
kb_packed_arg packed_arg_of(const T &value) noexcept {
  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits;
  static_assert(sizeof bits == sizeof(T));
  std::memcpy(&bits, &value, sizeof bits);
  kb_packed_arg made{0, bits};
  std::memcpy(&made.value, &bits, sizeof bits);
  return made;
}

/// An object as an argument. It owns nothing, and lasts for one call.
template <class Handle>
class object_argument {
public:
  kb_arg raw() const noexcept { return {&handle_, identity_}; }

  /// A reference that keeps the object alive.
  object<Handle> keep() const {
    return object<Handle>(identity_ == KB_IDENTITY_SVM || !can_retain(handle_) ? nullptr
                                                                               : retained(handle_));
  }

protected:
  object_argument(Handle handle, std::uint64_t identity) noexcept
      : handle_(handle), identity_(identity) {}

  kb_packed_arg packed_arg() const noexcept { return {packed_arg_of(handle_).value, identity_}; }
  bool is_svm() const noexcept { return identity_ == KB_IDENTITY_SVM; }

private:
  Handle handle_;
  std::uint64_t identity_;
};

template <class T>
auto makes_sub_buffers(T &theirs) -> decltype(void(theirs.createSubBuffer(0, 0, nullptr)));
template <class T>
auto makes_sub_buffers(T &theirs) -> decltype(void(theirs.create_subbuffer(0, 0, 0)));

/// Whether T is a buffer of opencl.hpp or Boost.Compute. Their images and pipes hold a cl_mem too,
/// but have no sub-buffers. Naming the classes would need their headers.
template <class T, class = void>
inline constexpr bool is_foreign_buffer = false;
template <class T>
inline constexpr bool
    is_foreign_buffer<T, decltype(detail::makes_sub_buffers(std::declval<T &>()))> =
        holds<T, cl_mem>::value;

/// Rounds to the nearest half, ties to even.
inline cl_half half_bits(double value) noexcept {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const auto sign = static_cast<cl_half>((bits >> 48) & 0x8000);
  const int exponent = static_cast<int>((bits >> 52) & 0x7FF) - 1023;
  const std::uint64_t one = std::uint64_t{1} << 52, fraction = bits & (one - 1);
  if (exponent > 15)
    return static_cast<cl_half>(sign | (value != value ? 0x7E00 : 0x7C00));
  if (exponent < -25)
    return sign;
  const bool is_subnormal = exponent < -14;
  const int dropped = is_subnormal ? 28 - exponent : 42;
  const std::uint64_t whole =
      is_subnormal ? one | fraction : (static_cast<std::uint64_t>(exponent + 15) << 52) | fraction;
  const std::uint64_t below_half = (std::uint64_t{1} << (dropped - 1)) - 1;
  return static_cast<cl_half>(sign | ((whole + below_half + ((whole >> dropped) & 1)) >> dropped));
}

} // namespace detail

namespace arg {

/// A global or constant pointer to T, which is const if the kernel's is.
template <class T>
class buffer : public detail::object_argument<cl_mem> {
public:
  template <class U, detail::require<detail::suits<U, T>> = 0>
  buffer(const kb::buffer<U> &memory) noexcept
      : object_argument(memory.handle(), memory.identity()) {
    KB_ASSUME(memory.identity() != KB_IDENTITY_SVM);
  }

  template <class U, detail::require<detail::suits<U, T>> = 0>
  buffer(svm_ptr<U> pointer) noexcept
      : object_argument(static_cast<cl_mem>(const_cast<void *>(erased(pointer.get()))),
                        KB_IDENTITY_SVM) {}

  template <class U, detail::require<detail::suits<U, T>> = 0>
  buffer(const svm<U> &memory) noexcept : buffer(memory.ptr()) {}

  /// What has no element type: a cl::Buffer, a Boost.Compute buffer, or nullptr. A literal 0 in the
  /// wrong place is not taken for a null pointer.
  template <class Untyped, detail::require<detail::is_foreign_buffer<Untyped> ||
                                           std::is_null_pointer_v<Untyped>> = 0>
  buffer(const Untyped &memory) noexcept
      : object_argument(detail::any<cl_mem>(memory).raw, KB_IDENTITY_UNKNOWN) {}

  using object_argument::is_svm;
  using object_argument::packed_arg;

private:
  static const void *erased(const void *pointer) noexcept { return pointer; }
};

template <image_kind Kind, access Access>
class image : public detail::object_argument<cl_mem> {
public:
  template <access Given, detail::require<Given == Access || Given == access::read_write> = 0>
  image(const kb::image<Kind, Given> &pixels) noexcept
      : object_argument(pixels.handle(), pixels.identity()) {}
};

class sampler : public detail::object_argument<cl_sampler> {
public:
  sampler(const kb::sampler &given) noexcept : object_argument(given.handle(), given.identity()) {}
};

template <class T>
class pipe : public detail::object_argument<cl_mem> {
public:
  template <class U, detail::require<detail::suits<U, T>> = 0>
  pipe(const kb::pipe<U> &given) noexcept : object_argument(given.handle(), given.identity()) {}
};

/// An integer by value, or a count of local elements. It converts as in any call, but not from a
/// floating-point number, which usually means that two arguments were swapped.
template <class T>
class integer {
public:
  integer(T number) noexcept : value_(number) {}
  template <class Real, detail::require<std::is_floating_point_v<Real>> = 0>
  integer(Real) = delete; // a floating-point number for an integer parameter

  /// From a class that stands for a number, such as std::atomic<int>.
  template <class Number, detail::require<std::is_class_v<Number> &&
                                          std::is_convertible_v<const Number &, T>> = 0>
  integer(const Number &number) : value_(static_cast<T>(number)) {}

  kb_arg raw() const noexcept { return {&value_, KB_IDENTITY_UNKNOWN}; }
  kb_packed_arg packed_arg() const noexcept { return detail::packed_arg_of(value_); }

private:
  T value_;
};

/// A half by value: a floating-point number, which is rounded, or a cl_half's bits. cl_half is an
/// integer type, so without this 2.0f would arrive as the bits 0x0002.
class half {
public:
  template <class T, detail::require<std::is_same_v<T, cl_half>> = 0>
  half(T bits) noexcept : bits_(bits) {}
  template <class T, detail::require<std::is_floating_point_v<T>> = 0>
  half(T number) noexcept : bits_(detail::half_bits(static_cast<double>(number))) {}

  kb_arg raw() const noexcept { return {&bits_, KB_IDENTITY_UNKNOWN}; }

private:
  cl_half bits_;
};

} // namespace arg

namespace detail {

/// The value that a kernel gets for a parameter.
template <class Parameter>
struct plain {
  using type = Parameter;
};
template <class T>
struct plain<arg::integer<T>> {
  using type = T;
};
template <>
struct plain<arg::half> {
  using type = cl_half;
};
template <class Parameter>
using plain_t = typename plain<Parameter>::type;

template <class Parameter>
inline constexpr bool is_object_parameter = std::is_base_of_v<object_argument<cl_mem>, Parameter> ||
                                            std::is_same_v<Parameter, arg::sampler>;

/// It points into `value`.
template <class Parameter>
kb_arg raw_argument(const Parameter &value) noexcept {
  if constexpr (is_object_parameter<Parameter> || !std::is_same_v<plain_t<Parameter>, Parameter>)
    return value.raw();
  else
    return {&value, KB_IDENTITY_UNKNOWN};
}

/// The implicit conversion of a call, without the warnings that a literal would not have had.
template <class Parameter, class Given>
Parameter passed_as(Given &&given) {
  if constexpr (std::is_arithmetic_v<plain_t<Parameter>> && !std::is_same_v<Parameter, arg::half>)
    return static_cast<plain_t<Parameter>>(given);
  else
    return std::forward<Given>(given);
}

} // namespace detail

namespace arg {

/// A member of a kernel's struct of named arguments. It holds a copy of a value, or a reference to
/// an object. Shared virtual memory is not kept alive.
template <class Parameter>
class named {
  template <class Handle>
  static detail::object<Handle> keep(const detail::object_argument<Handle> *given) {
    return given->keep();
  }
  static bool keep(const void *) noexcept { return false; }

public:
  /// Explicit, so that an initialiser list that leaves a member out does not compile.
  explicit named() noexcept : unset_() {} // every argument must be given

  named(const Parameter &value) : value_(value), kept_(keep(&value)), is_set_(true) {}
  template <class Given, detail::require<std::is_convertible_v<const Given &, Parameter>> = 0>
  named(const Given &given)
      : named(static_cast<const Parameter &>(detail::passed_as<Parameter>(given))) {}

  /// Without this, GCC would say only that it cannot convert the braces.
  template <class Given, detail::require<!std::is_convertible_v<const Given &, Parameter>> = 0>
  named(const Given &) : named() {
    typename detail::wrong_argument<Parameter, Given, detail::reason<Parameter, Given>>::type();
  }

  /// The value is null while it is not set, which the launch reports by name.
  kb_arg raw() const noexcept {
    if (!is_set_.value)
      return {nullptr, KB_IDENTITY_UNKNOWN};
    return detail::raw_argument(value_);
  }

private:
  union {
    char unset_;
    Parameter value_;
  };
  decltype(keep(std::declval<Parameter *>())) kept_{};
  detail::reset_on_move<bool> is_set_;
};

} // namespace arg
} // namespace kb
KB_END_NAMES

#endif
