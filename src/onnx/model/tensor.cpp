#include "onnx/model/tensor.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace kernelbind::onnx {
namespace {

constexpr std::int64_t most_elements = std::numeric_limits<std::int32_t>::max();

struct Half {
  Half() = default;
  explicit Half(double value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}
  operator double() const { return cl_half_to_float(bits); }

  cl_half bits;
};

/// Calls `use` with a zero of the type's host type.
auto with_type(Element type, auto use) {
  switch (type) {
  case Element::F16:
    return use(Half());
  case Element::F32: // NOLINT(bugprone-branch-clone): each has another type
    return use(float());
  case Element::F64:
    return use(double());
  case Element::I8:
    return use(std::int8_t());
  case Element::I16:
    return use(std::int16_t());
  case Element::I32:
    return use(std::int32_t());
  case Element::I64:
    return use(std::int64_t());
  case Element::U8:
  case Element::Bool:
    return use(std::uint8_t());
  case Element::U16:
    return use(std::uint16_t());
  case Element::U32:
    return use(std::uint32_t());
  case Element::U64:
    return use(std::uint64_t());
  }
  refuse("{} tensors are not supported", name_of(type));
}

template <class Result>
Result load(const Tensor &tensor, std::size_t index) {
  return with_type(tensor.type, [&](auto value) {
    std::memcpy(&value, &tensor.bytes.at(index * sizeof value), sizeof value);
    return static_cast<Result>(value);
  });
}

void store(Tensor &tensor, std::size_t index, auto given) {
  with_type(tensor.type, [&](auto value) {
    value = static_cast<decltype(value)>(tensor.type == Element::Bool ? given != 0 : given);
    std::memcpy(&tensor.bytes.at(index * sizeof value), &value, sizeof value);
  });
}

} // namespace

std::int64_t to_integer(double value) {
  constexpr double limit = 0x1p63;
  return value >= limit      ? std::numeric_limits<std::int64_t>::max()
         : std::isnan(value) ? 0
                             : static_cast<std::int64_t>(std::max(value, -limit));
}

std::size_t size_of(Element type) {
  constexpr std::array<std::size_t, 14> sizes{0, 4, 1, 1, 2, 2, 4, 8, 0, 1, 2, 8, 4, 8};
  const auto number = static_cast<std::size_t>(type);
  return number < sizes.size() ? sizes[number] : 0;
}

std::string name_of(Element type) {
  constexpr std::array names{"undefined", "float",  "uint8",     "int8",       "uint16",  "int16",
                             "int32",     "int64",  "string",    "bool",       "float16", "double",
                             "uint32",    "uint64", "complex64", "complex128", "bfloat16"};
  const auto number = static_cast<std::size_t>(type);
  return number < names.size() ? names[number] : fmt::format("type {}", static_cast<int>(type));
}

std::int64_t count_of(const Shape &shape) {
  if (shape.size() > most_axes)
    refuse("a tensor has {} axes, and the limit is {}", shape.size(), most_axes);
  // The empty axes are left out, so that any product of a shape's sizes is within the limit.
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (size < 0)
      refuse("the shape [{}] has a negative size", fmt::join(shape, ", "));
    if (size > most_elements || (count *= std::max<std::int64_t>(size, 1)) > most_elements)
      refuse("the shape [{}] is too large: the limit is {} elements", fmt::join(shape, ", "),
             most_elements);
  }
  return std::ranges::count(shape, 0) == 0 ? count : 0;
}

std::string describe(Element type, const Shape &shape) {
  return fmt::format("{}[{}]", name_of(type), fmt::join(shape, ", "));
}

std::string quote(std::string_view name) {
  constexpr std::size_t longest = 120;
  std::string text = "'";
  for (const char c : name.substr(0, longest))
    text += static_cast<unsigned char>(c) < ' ' || c == '\x7f' ? '?' : c;
  return text + (name.size() > longest ? "...'" : "'");
}

Tensor Tensor::zeros(Element type, Shape shape) {
  const std::size_t size = with_type(type, [](auto value) { return sizeof value; });
  std::string bytes(count_of(shape) * size, '\0');
  return {type, std::move(shape), std::move(bytes)};
}

double Tensor::real(std::size_t index) const { return load<double>(*this, index); }

std::int64_t Tensor::integer(std::size_t index) const {
  return is_real(type) ? to_integer(real(index)) : load<std::int64_t>(*this, index);
}

void Tensor::set_real(std::size_t index, double value) {
  if (is_real(type))
    store(*this, index, value);
  else
    store(*this, index, type == Element::Bool ? value != 0 : to_integer(value));
}

void Tensor::set_integer(std::size_t index, std::int64_t value) { store(*this, index, value); }

} // namespace kernelbind::onnx
