// The kinds of kernel parameter, and all that the stages after the frontend know of each.
#pragma once

#include <string_view>

namespace kernelbind::ir {

/// In the order of the table below, and of KB_PARAMETER_* in <kernelbind/abi.h>.
enum class ParameterKind { Value, Global, Constant, Local, Image, Sampler, Pipe };

struct ParameterKindInfo {
  std::string_view name; ///< For `inspect` and digests. In capitals it ends its KB_PARAMETER_*.
  bool has_element;      ///< Whether Parameter::type means anything.
  /// What the wrappers take. Both are empty for a value, whose own type they take.
  std::string_view c_type, cpp_type;
};

inline constexpr ParameterKindInfo parameter_kinds[] = {
    {"value", true, "", ""},
    {"global", true, "cl_mem", "kb::arg::buffer<{const}{element}>"},
    {"constant", true, "cl_mem", "kb::arg::buffer<{const}{element}>"},
    {"local", true, "size_t", "kb::arg::integer<size_t>"},
    {"image", false, "cl_mem", "kb::arg::image<kb::image_kind::{image}, kb::access::{access}>"},
    {"sampler", false, "cl_sampler", "kb::arg::sampler"},
    {"pipe", true, "cl_mem", "kb::arg::pipe<{element}>"},
};

constexpr const ParameterKindInfo &info_of(ParameterKind kind) {
  return parameter_kinds[static_cast<int>(kind)];
}

constexpr bool is_buffer(ParameterKind kind) {
  return kind == ParameterKind::Global || kind == ParameterKind::Constant;
}

} // namespace kernelbind::ir
