// Finds each access to memory in a function's body, and plans its check.
#pragma once

#include "frontend/instrument/origins.hpp"

namespace kernelbind::frontend::instrument {

/// `origins` knows the function's parameters.
void plan_accesses(const clang::Stmt *body, const Writer &writer, Origins &origins,
                   const clang::ASTContext &context);

} // namespace kernelbind::frontend::instrument
