// Linking a program's compiled source with further sources, objects and libraries.
#pragma once

#include "core/cache/cache.hpp"
#include "core/program/build_inputs.hpp"

namespace kernelbind::binary {

/// Whether the recipe's source is for clCompileProgram and link(), and not for clBuildProgram.
bool needs_link(const Recipe &recipe);

/// Throws, with the driver's log, if a source does not compile or a function is missing.
Ref<cl_program> link(cl_program compiled, const Recipe &recipe, cl_context context,
                     const DeviceFacts &device);

/// Adds all that link() takes in.
void add_linked_inputs(cache::Key &key, const Recipe &recipe);

} // namespace kernelbind::binary
