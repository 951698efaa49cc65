// The values of the options for kernels that are specialised at run time. Each throws UsageError.
#pragma once

#include "tool/options/options.hpp"

namespace kernelbind::tool {

void add_requirement(Options &options, const std::string &text);    ///< --require
void add_device_options(Options &options, const std::string &text); ///< --options-for
void add_export(Options &options, const std::string &glob);         ///< --export

} // namespace kernelbind::tool
