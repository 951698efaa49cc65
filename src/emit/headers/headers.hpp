// The text of NAME.kb.h and NAME.kb.hpp.
#pragma once

#include "emit/binding/binding.hpp"

namespace kernelbind::emit {

std::string render_c_header(const Binding &binding);
std::string render_cpp_header(const Binding &binding);

/// For each variant, the T of NAME::variant<T>, or "" where no types tell it from the others. It is
/// the types that its own -D flags name, or else the type of the first parameter that varies.
std::vector<std::string> variant_keys(const Binding &binding);

} // namespace kernelbind::emit
