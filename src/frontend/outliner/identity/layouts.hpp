// What the host's compiler must confirm of the types that it shares with the device.
#pragma once

#include "frontend/outliner/identity/patterns.hpp"

namespace kernelbind::outliner {

/// Checks of the flags that change all types, and of each of the `shared` types that has a name.
std::vector<sycl::LayoutCheck> layout_checks(const Unit &unit, const TagSet &shared);

} // namespace kernelbind::outliner
