// The text of NAME.kb.h and NAME.kb.hpp.
#pragma once

#include "emit/binding/binding.hpp"

namespace kernelbind::emit {

std::string render_c_header(const Binding &binding);
std::string render_cpp_header(const Binding &binding);

} // namespace kernelbind::emit
