// The attributes that bind the host. Clang drops those that it does not know, so the vendors' are
// registered with it.
#pragma once

#include "ir/module.hpp"

#include <string_view>

namespace clang {
class Decl;
class FunctionDecl;
class ParmVarDecl;
class Sema;
} // namespace clang

namespace kernelbind::frontend {

/// Each returns whether it met an attribute of Intel's, and throws Unfaithful for a bad argument.
bool import_attributes(const clang::FunctionDecl &function, ir::Kernel &kernel);
bool import_attributes(const clang::ParmVarDecl &declaration, ir::Parameter &parameter);

/// Whether a stand-in header has marked the declaration with `annotate(text)`.
bool is_annotated(const clang::Decl &declaration, std::string_view text);

const clang::Decl *function_being_parsed(const clang::Sema &sema);

} // namespace kernelbind::frontend
