#pragma once

#include "emit/binding.hpp"

namespace kernelbind::emit {

/// The wrappers, by index, of the kernels that feed this one through channels or are fed by it,
/// directly or through others, autorun kernels too.
std::vector<std::size_t> partners_of(const Binding &binding, const Wrapper &wrapper);

} // namespace kernelbind::emit
