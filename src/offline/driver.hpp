// The target device:SELECTOR.
#pragma once

#include "formats/container.hpp"
#include "offline/plan.hpp"

namespace kernelbind::offline {

/// Builds with an installed driver, returns its binary, and names the device in `record`.
std::string compile_with_driver(const Job &job, binary::Record &record);

} // namespace kernelbind::offline
