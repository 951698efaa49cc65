#include "frontend/parser/declarations.hpp"

#include "frontend/compat/clang_versions.hpp"

#include <clang/ASTMatchers/ASTMatchFinder.h>

namespace kernelbind::frontend {
namespace {
namespace outer_matchers {

using namespace clang::ast_matchers;
using clang::ast_matchers::internal::BoundNodesTreeBuilder;

/// Like forEachDescendant, but it enters only namespaces and `extern "C"`. Clang's own traversals
/// walk through every body, which is most of a file.
AST_MATCHER_P(clang::Decl, forEachOuterDeclaration, DeclarationMatcher, inner) {
  BoundNodesTreeBuilder all;
  bool has_match = false;
  for (const clang::Decl *child : llvm::cast<clang::DeclContext>(&Node)->decls()) {
    BoundNodesTreeBuilder one(*Builder);
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(child)
            ? matches(*child, Finder, &one)
            : inner.matches(*child, Finder, &one)) {
      all.addMatch(one);
      has_match = true;
    }
  }
  *Builder = std::move(all);
  return has_match;
}

AST_MATCHER(clang::FunctionDecl, isNeverDefined) { return Node.isFirstDecl() && !Node.isDefined(); }
AST_MATCHER(clang::NamedDecl, isExternallyVisible) { return Node.isExternallyVisible(); }

AST_MATCHER(clang::TypedefNameDecl, namesUnnamedType) {
  const clang::TagDecl *tag = Node.getUnderlyingType()->getAsTagDecl();
  return tag && !tag->hasNameForLinkage() && !Node.getUnderlyingType().hasAddressSpace();
}

DeclarationMatcher wanted_declarations() {
  const auto is_kernel = hasAttr(KB_KERNEL_ATTRIBUTE);
  return translationUnitDecl(forEachOuterDeclaration(decl(anyOf(
      functionDecl(isDefinition(), is_kernel).bind("kernel"),
      functionDecl(isNeverDefined(), is_kernel).bind("undefined"),
      functionDecl(isDefinition(), isExternallyVisible()).bind("exported"),
      typedefNameDecl(namesUnnamedType(), hasDeclContext(translationUnitDecl())).bind("alias")))));
}

} // namespace outer_matchers
} // namespace

Declarations find_declarations(clang::ASTContext &context) {
  const auto results = clang::ast_matchers::match(outer_matchers::wanted_declarations(),
                                                  *context.getTranslationUnitDecl(), context);
  const auto collect = [&]<class Decl>(llvm::StringRef id, std::vector<const Decl *> &list) {
    for (const clang::ast_matchers::BoundNodes &nodes : results)
      if (const Decl *declaration = nodes.getNodeAs<Decl>(id))
        list.push_back(declaration);
  };
  Declarations found;
  collect("kernel", found.kernels);
  collect("undefined", found.undefined_kernels);
  collect("exported", found.exported_functions);
  collect("alias", found.unnamed_type_aliases);
  return found;
}

} // namespace kernelbind::frontend
