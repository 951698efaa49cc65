// The element types by which C++ picks a variant: NAME::variant<float>.
#pragma once

#include "emit/binding/binding.hpp"

#include <string>
#include <vector>

namespace kernelbind::emit {

/// For each variant, its template arguments, or "" where no types tell it from the others. They are
/// the types that its own -D flags name, else the first parameter's whose type varies.
std::vector<std::string> variant_keys(const Binding &binding);

} // namespace kernelbind::emit
