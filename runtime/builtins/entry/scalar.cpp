#include "builtins/entry/scalar.hpp"

#include "support/error.hpp"

#include <CL/cl_half.h>
#include <kernelbind/arguments.hpp>

#include <cstring>

namespace kernelbind::builtins {
namespace {

template <class T>
constexpr Scalar scalar(std::string_view name) {
  constexpr bool is_real = std::is_floating_point_v<T>;
  return {name,
          sizeof(T),
          is_real,
          std::is_signed_v<T>,
          [](const void *bytes) -> format::Value {
            T value;
            std::memcpy(&value, bytes, sizeof value);
            return static_cast<std::conditional_t<is_real, double, std::int64_t>>(value);
          },
          [](const format::Value &value, void *bytes) {
            const T narrow = is_real ? static_cast<T>(format::as_real(value))
                                     : static_cast<T>(format::as_integer(value));
            std::memcpy(bytes, &narrow, sizeof narrow);
          }};
}

format::Value load_half(const void *bytes) {
  cl_half bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  return double{cl_half_to_float(bits)};
}

void store_half(const format::Value &value, void *bytes) {
  const cl_half bits = kb::detail::half_bits(format::as_real(value));
  std::memcpy(bytes, &bits, sizeof bits);
}

constexpr Scalar scalars[] = {scalar<std::int8_t>("char"),
                              scalar<std::uint8_t>("uchar"),
                              scalar<std::int16_t>("short"),
                              scalar<std::uint16_t>("ushort"),
                              scalar<std::int32_t>("int"),
                              scalar<std::uint32_t>("uint"),
                              scalar<std::int64_t>("long"),
                              scalar<std::uint64_t>("ulong"),
                              scalar<float>("float"),
                              scalar<double>("double"),
                              {"half", sizeof(cl_half), true, true, load_half, store_half}};

} // namespace

const Scalar &find_scalar(std::string_view name) {
  for (const Scalar &each : scalars)
    if (each.name == name)
      return each;
  fail(CL_INVALID_KERNEL_DEFINITION, "there is no scalar type '", name, '\'');
}

} // namespace kernelbind::builtins
