// The words that OpenCL C, the command line and `inspect` use for the IR's enumerations.
#pragma once

#include "ir/module.hpp"

#include <string_view>

namespace kernelbind::ir {

std::string_view spelling(Scalar scalar);      ///< `uchar`
std::string_view spelling(ParameterKind kind); ///< `global`
std::string_view spelling(ImageKind kind);     ///< `image2d_array`
std::string_view spelling(Access access);      ///< `read_write`
std::string_view spelling(Dialect dialect);    ///< `intel`

/// Whether `word` is the spelling of a Scalar other than `bool`.
bool is_number_type(std::string_view word);

/// The parameter as the user wrote it: `global const real *x`.
std::string declaration(const Parameter &parameter);
/// `name` may be empty.
std::string declaration(std::string_view type, std::string_view name);
/// The same without a copy: the type ahead of the name, the gap, and the type after the name.
std::array<std::string_view, 3> declaration_parts(std::string_view type, std::string_view name);

} // namespace kernelbind::ir
