// What kernelbind adds to Clang's semantic analysis.
#pragma once

#include <string_view>

namespace clang {
class Decl;
class IdentifierInfo;
class Sema;
} // namespace clang

namespace kernelbind::frontend {

/// Clang drops the attributes that it does not know. Those of Intel's that matter to the host stay
/// in the tree as `annotate` with this prefix, their name and their arguments.
constexpr std::string_view intel_prefix = "kb:intel:";

/// Whether a header of dialects/headers has marked the declaration with `annotate(text)`.
bool is_annotated(const clang::Decl &declaration, std::string_view text);

/// Null at file scope.
const clang::Decl *function_being_parsed(const clang::Sema &sema);

/// Clang declares all overloads of a built-in function anew at each call, which takes up to a fifth
/// of a parse. Before a call of `name`, this declares them once and for all.
void declare_built_in(clang::Sema &sema, clang::IdentifierInfo &name);

} // namespace kernelbind::frontend
