// Tensors in the host's memory, and the limits on their sizes.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace kernelbind::onnx {

/// What a model asks for is unsupported, or makes no sense.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> text, Values &&...values) {
  throw Refusal(fmt::format(text, std::forward<Values>(values)...));
}

/// Numbered as in ONNX. Its other types may be declared, but no tensor of them is read.
enum class Element { F32 = 1, U8, I8, U16, I16, I32, I64, Bool = 9, F16, F64, U32, U64 };

/// Zero for a type that is not listed above.
std::size_t size_of(Element type);
std::string name_of(Element type);
inline bool is_real(Element type) {
  return type == Element::F32 || type == Element::F16 || type == Element::F64;
}

using Shape = std::vector<std::int64_t>;

inline constexpr std::size_t most_axes = 32;

/// Refuses a shape that is negative or too large: kernels count elements in an `int`.
std::int64_t count_of(const Shape &shape);
std::string describe(Element type, const Shape &shape);

/// A name from a model, short and harmless enough for a message.
std::string quote(std::string_view name);

struct Tensor {
  Element type = Element::F32;
  Shape shape;
  std::string bytes;

  static Tensor zeros(Element type, Shape shape);
  template <class T>
  static Tensor of(Element type, const std::vector<T> &values) {
    Tensor made = zeros(type, {std::ssize(values)});
    for (std::size_t index = 0; index < values.size(); ++index)
      if constexpr (std::is_integral_v<T>)
        made.set_integer(index, values[index]);
      else
        made.set_real(index, values[index]);
    return made;
  }

  std::size_t count() const { return bytes.size() / size_of(type); }
  double real(std::size_t index) const;
  /// A real is cut towards zero, and saturates.
  std::int64_t integer(std::size_t index) const;
  void set_real(std::size_t index, double value);
  /// Wraps in a narrower type.
  void set_integer(std::size_t index, std::int64_t value);
};

using TensorPtr = std::shared_ptr<const Tensor>;

/// Cuts towards zero, and saturates. NaN gives 0.
std::int64_t to_integer(double value);

} // namespace kernelbind::onnx
