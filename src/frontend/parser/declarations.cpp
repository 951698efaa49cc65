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

void add_outer_names(const clang::DeclContext &scope, const clang::SourceManager &sources,
                     std::set<std::string> &names) {
  for (const clang::Decl *child : scope.decls()) {
    const auto *named = llvm::dyn_cast<clang::NamedDecl>(child);
    if (!named || named->isImplicit() || named->getLocation().isInvalid() ||
        llvm::isa<clang::FieldDecl>(named) || sources.isInSystemHeader(named->getLocation()))
      continue;
    if (named->getIdentifier())
      names.insert(named->getName().str());
    if (const auto *tag = llvm::dyn_cast<clang::TagDecl>(named)) // In C it is no scope for types.
      add_outer_names(*tag, sources, names);
  }
}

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

std::set<std::string> find_outer_names(clang::ASTContext &context) {
  std::set<std::string> names;
  add_outer_names(*context.getTranslationUnitDecl(), context.getSourceManager(), names);
  return names;
}

} // namespace kernelbind::frontend
