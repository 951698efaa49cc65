// The attributes that bind the host.
#pragma once

#include "ir/module.hpp"

#include <string_view>

namespace clang {
class Decl;
class FunctionDecl;
class ParmVarDecl;
} // namespace clang

namespace kernelbind::frontend {

/// Each returns whether it met an attribute of Intel's, and throws Unfaithful for a bad argument.
bool import_attributes(const clang::FunctionDecl &function, ir::Kernel &kernel);
bool import_attributes(const clang::ParmVarDecl &declaration, ir::Parameter &parameter);

/// Whether a stand-in header has marked the declaration with `annotate(text)`.
bool is_annotated(const clang::Decl &declaration, std::string_view text);

} // namespace kernelbind::frontend
