// Linking a program's compiled source with further sources, objects and libraries.
#pragma once

#include "core/cache/cache.hpp"
#include "core/program.hpp"

namespace kernelbind::binary {

/// Whether the recipe's source is for clCompileProgram and link(), and not for clBuildProgram.
bool needs_link(const core::Recipe &recipe);

/// Throws, with the driver's log, if a source does not compile or a function is missing.
core::Ref<cl_program> link(cl_program compiled, const core::Recipe &recipe, cl_context context,
                           const core::DeviceFacts &device);

/// Adds all that link() takes in.
void add_linked_inputs(cache::Key &key, const core::Recipe &recipe);

} // namespace kernelbind::binary
