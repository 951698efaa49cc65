// What tells apart the instantiations of a class that is written in a template.
#pragma once

#include <clang/AST/DeclCXX.h>

#include <string>
#include <vector>

namespace kernelbind::outliner {

/// The namespace of sycl/detail/sites.hpp.
inline const std::string sites_prefix = "::sycl::detail::sites::";

/// The parameters of the templates around `written`, as types or packs of types that can be written
/// in its place.
std::vector<std::string> context_as_text(const clang::CXXRecordDecl &written);

/// The types among the arguments of the templates around `instance`.
std::vector<clang::QualType> context_types(const clang::CXXRecordDecl &instance);

/// What `variable`, which is declared in a template, became around `instance`.
std::vector<clang::QualType> instantiated_types(const clang::ValueDecl &variable,
                                                const clang::CXXRecordDecl &instance);

} // namespace kernelbind::outliner
