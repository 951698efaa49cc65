// The kinds of parameter. Nothing else in the frontend has to know of a new one.
#pragma once

#include "frontend/import/types.hpp"

namespace kernelbind::frontend {

/// All of a parameter that follows from its type. Throws Unsupported.
ir::Parameter describe_parameter(clang::QualType type, const clang::ASTContext &context,
                                 TypeImporter &types);

} // namespace kernelbind::frontend
