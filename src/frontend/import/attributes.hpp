// The attributes that matter to the host.
#pragma once

#include "ir/module.hpp"

namespace clang {
class FunctionDecl;
class ParmVarDecl;
} // namespace clang

namespace kernelbind::frontend {

/// Each returns whether it met an attribute of Intel's, and throws Unsupported for a bad argument.
bool import_attributes(const clang::FunctionDecl &function, ir::Kernel &kernel);
bool import_attributes(const clang::ParmVarDecl &declaration, ir::Parameter &parameter);

} // namespace kernelbind::frontend
