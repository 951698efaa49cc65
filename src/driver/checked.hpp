// --checked: gives programs the form that checks each access to memory.
#pragma once

#include "driver/read_programs.hpp"

namespace kernelbind::driver {

/// `programs` were read with `settings`, and have their linked sources. Lists what cannot be
/// checked on standard error.
void add_checked_forms(std::vector<ir::Program> &programs, const ReadSettings &settings);

} // namespace kernelbind::driver
