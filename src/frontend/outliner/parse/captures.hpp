// What a lambda takes from the scopes around it.
#pragma once

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/MapVector.h>

namespace kernelbind::outliner {

/// Variables, or null for `this`, each with its first use.
using OuterUses = llvm::MapVector<const clang::ValueDecl *, clang::SourceLocation>;

/// All that the body of `lambda` names, and that a compiler may need to capture. For a lambda of a
/// template this covers every instantiation, so that it is the same in all source files.
OuterUses outer_uses(const clang::CXXRecordDecl &lambda);

/// The variable that a capture names, or null for `this`.
const clang::ValueDecl *captured_entity(const clang::LambdaCapture &capture);

} // namespace kernelbind::outliner
