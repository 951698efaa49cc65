// Finds the declarations that the later stages read.
#pragma once

#include <set>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
class TypedefNameDecl;
} // namespace clang

namespace kernelbind::frontend {

/// Each list is in the order of the source.
struct Declarations {
  std::vector<const clang::FunctionDecl *> kernels; ///< Their definitions.
  std::vector<const clang::FunctionDecl *> undefined_kernels;
  /// The definitions of other functions that a linked file can call.
  std::vector<const clang::FunctionDecl *> exported_functions;
  /// As in `typedef const struct {...} Name`, which Clang does not take for the struct's name.
  std::vector<const clang::TypedefNameDecl *> unnamed_type_aliases;
};

Declarations find_declarations(clang::ASTContext &context);

/// The functions, variables, types and enumerators that a C file itself declares outside functions.
std::set<std::string> find_outer_names(clang::ASTContext &context);

} // namespace kernelbind::frontend
