// What `kernelbind inspect` prints.
#pragma once

#include "ir/module.hpp"

#include <string>
#include <vector>

namespace kernelbind::emit {

std::string render_table(const std::vector<ir::Program> &programs);
std::string render_json(const std::vector<ir::Program> &programs);

} // namespace kernelbind::emit
