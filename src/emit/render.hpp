// IR to the files of a module.
#pragma once

#include "emit/binding/binding.hpp"
#include "emit/text/templates.hpp"

#include <vector>

namespace kernelbind::emit {

/// NAME.kb.c, NAME.kb.h and NAME.kb.hpp, in that order, then NAME.kb.c.N.bin for each large
/// binary. Throws std::runtime_error for a module that cannot be expressed.
std::vector<File> render(const ir::Module &module, const Naming &naming);

} // namespace kernelbind::emit
