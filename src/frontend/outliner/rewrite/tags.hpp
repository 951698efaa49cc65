// Another source file may have a header's lambda as it is written, and so with another layout. The
// linker must not take that file's inline functions for this one's.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"
#include "frontend/outliner/rewrite/edits.hpp"

namespace kernelbind::outliner {

/// Gives other names to the functions of the `shared` lambdas that get a list of captures, and to
/// the functions that return such a lambda.
void tag_for_linker(const Unit &unit, const TagSet &shared, Edits &edits);

} // namespace kernelbind::outliner
