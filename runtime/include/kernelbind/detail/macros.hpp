// What kb::options::define() takes: a macro's value, or a type.
#ifndef KERNELBIND_DETAIL_MACROS_HPP
#define KERNELBIND_DETAIL_MACROS_HPP

#include <kernelbind/detail/handle.hpp>

#include <cstring>
#include <string>

KB_BEGIN_NAMES
namespace kb::detail {

/// The C functions would take a null character for the end.
inline const char *whole_text(const std::string &text, const char *what) {
  if (std::strlen(text.c_str()) != text.size())
    fail(CL_INVALID_BUILD_OPTIONS, std::string("there is a null character in ") + what);
  return text.c_str();
}

template <class Value>
cl_int define(kb_option_set *set, const char *name, const Value &value) {
  if constexpr (std::is_enum_v<Value>) {
    return detail::define(set, name, static_cast<std::underlying_type_t<Value>>(value));
  } else if constexpr (std::is_integral_v<Value>) {
    static_assert(sizeof(Value) <= sizeof(cl_long), "OpenCL C has no integer this wide");
    if constexpr (std::is_signed_v<Value>)
      return kb_define_int(set, name, value);
    else
      return kb_define_uint(set, name, value);
  } else if constexpr (std::is_same_v<Value, float>) {
    return kb_define_float(set, name, value);
  } else if constexpr (std::is_floating_point_v<Value>) {
    const auto narrow = static_cast<double>(value);
    if (static_cast<Value>(narrow) < value || static_cast<Value>(narrow) > value)
      fail(CL_INVALID_BUILD_OPTIONS,
           std::string("kb::options: a double cannot hold the value of macro ") + name);
    return kb_define_double(set, name, narrow);
  } else if constexpr (std::is_convertible_v<const Value &, const char *>) {
    return kb_define(set, name, value);
  } else {
    static_assert(std::is_constructible_v<std::string, const Value &>,
                  "a macro's value is a number, an enumerator or text");
    return kb_define(set, name, whole_text(std::string(value), "a macro's value"));
  }
}

/// A type's name in OpenCL C, or null.
template <class T>
constexpr const char *opencl_name() {
  if constexpr (std::is_same_v<T, bool>) {
    return "bool";
  } else if constexpr (std::is_integral_v<T>) {
    constexpr const char *names[] = {"uchar", "ushort", "uint", "ulong", nullptr};
    constexpr int row = sizeof(T) <= 2   ? sizeof(T) - 1
                        : sizeof(T) == 4 ? 2
                        : sizeof(T) == 8 ? 3
                                         : 4;
    return names[row] + (std::is_signed_v<T> && row < 4 ? 1 : 0);
  } else {
    return std::is_same_v<T, float> ? "float" : std::is_same_v<T, double> ? "double" : nullptr;
  }
}

// A vector of three is the same host type as one of four.
#define KB_VECTOR_NAME(name)                                                                       \
  template <>                                                                                      \
  constexpr const char *opencl_name<cl_##name>() {                                                 \
    return #name;                                                                                  \
  }
#define KB_VECTOR_NAMES(scalar)                                                                    \
  KB_VECTOR_NAME(scalar##2)                                                                        \
  KB_VECTOR_NAME(scalar##4) KB_VECTOR_NAME(scalar##8) KB_VECTOR_NAME(scalar##16)
KB_VECTOR_NAMES(char)
KB_VECTOR_NAMES(uchar)
KB_VECTOR_NAMES(short)
KB_VECTOR_NAMES(ushort)
KB_VECTOR_NAMES(int)
KB_VECTOR_NAMES(uint)
KB_VECTOR_NAMES(long)
KB_VECTOR_NAMES(ulong)
KB_VECTOR_NAMES(half)
KB_VECTOR_NAMES(float)
KB_VECTOR_NAMES(double)
#undef KB_VECTOR_NAMES
#undef KB_VECTOR_NAME

} // namespace kb::detail
KB_END_NAMES

#endif
