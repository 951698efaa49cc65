#include "ir/spelling.hpp"

#include <array>

namespace kernelbind::ir {

std::string_view spelling(Scalar scalar) {
  static constexpr auto words =
      std::to_array<std::string_view>({"bool", "char", "uchar", "short", "ushort", "int", "uint",
                                       "long", "ulong", "half", "float", "double"});
  return words.at(static_cast<std::size_t>(scalar));
}

bool is_number_type(std::string_view word) {
  for (int id = static_cast<int>(Scalar::Char); id <= static_cast<int>(Scalar::Double); ++id)
    if (word == spelling(static_cast<Scalar>(id)))
      return true;
  return false;
}

std::string_view spelling(ParameterKind kind) { return info_of(kind).name; }

std::string_view spelling(ImageKind kind) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"image1d", "image1d_array", "image1d_buffer", "image2d", "image2d_array", "image2d_depth",
       "image2d_array_depth", "image2d_msaa", "image2d_array_msaa", "image2d_msaa_depth",
       "image2d_array_msaa_depth", "image3d"});
  return words.at(static_cast<std::size_t>(kind));
}

std::string_view spelling(Access access) {
  static constexpr auto words =
      std::to_array<std::string_view>({"none", "read", "write", "read_write"});
  return words.at(static_cast<std::size_t>(access));
}

std::string_view spelling(Dialect dialect) {
  return dialect_names.at(static_cast<std::size_t>(dialect));
}

std::string declaration(const Parameter &parameter) {
  return declaration(parameter.written_type, parameter.name);
}

std::string declaration(std::string_view type, std::string_view name) {
  const auto [before, gap, after] = declaration_parts(type, name);
  return std::string(before).append(gap).append(name).append(after);
}

std::array<std::string_view, 3> declaration_parts(std::string_view type, std::string_view name) {
  // The name of a pointer to an array stands inside the brackets: `float (*rows)[4]`.
  const std::string_view before = type.substr(0, type.find(")["));
  return {before, name.empty() || before.ends_with('*') ? "" : " ", type.substr(before.size())};
}

} // namespace kernelbind::ir
