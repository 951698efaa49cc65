#pragma once

#include "frontend/watch.hpp"

#include <set>

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace kernelbind::frontend {

/// Adds every kernel to the job's program, with its types. Reports those that the host cannot call
/// faithfully, and warns of those that get no wrapper.
void import_kernels(Job &job, const Locator &locator, clang::ASTContext &context,
                    const std::set<const clang::Decl *> &incomplete_functions);

} // namespace kernelbind::frontend
