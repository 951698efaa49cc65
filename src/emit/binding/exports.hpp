// The numbers that --export adds to a module's headers.
#pragma once

#include "ir/module.hpp"

namespace kernelbind::emit {

/// Those of a variant's programs, each once, less the enumerators that come with their types.
/// Throws if two programs give one name different values or types.
std::vector<const ir::Export *> exports_of(const ir::Module &module, const std::string &variant);

} // namespace kernelbind::emit
