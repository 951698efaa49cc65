#pragma once

#include "emit/binding/binding.hpp"

namespace kernelbind::emit {

/// The indices of the kernels that send to this one through channels, or receive from it. That may
/// be by way of other kernels, even autorun ones.
std::vector<std::size_t> partners_of(const Binding &binding, const Wrapper &wrapper);

} // namespace kernelbind::emit
