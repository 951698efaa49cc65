#include "frontend/outliner/rewrite/context.hpp"

#include "frontend/outliner/parse/declarations.hpp"

#include <fmt/format.h>

namespace kernelbind::outliner {
namespace {

/// The classes, functions and variable around `record`, and itself unless it is a lambda.
std::vector<const clang::Decl *> enclosing_declarations(const clang::CXXRecordDecl &record) {
  std::vector<const clang::Decl *> found;
  for (const clang::DeclContext *scope = &record; !scope->isFileContext();
       scope = scope->getLexicalParent()) {
    const auto *lambda = llvm::dyn_cast<clang::CXXRecordDecl>(scope);
    if (!lambda || !lambda->isLambda())
      found.push_back(clang::Decl::castFromDeclContext(scope));
    else if (llvm::isa_and_nonnull<clang::VarDecl>(lambda->getLambdaContextDecl()))
      found.push_back(lambda->getLambdaContextDecl());
  }
  return found;
}

/// A definition outside its class has that class's parameters too, and may rename them.
std::vector<const clang::TemplateParameterList *> parameter_lists(const clang::Decl &declaration) {
  std::vector<const clang::TemplateParameterList *> lists;
  const auto add_outer = [&](const auto *qualified) {
    for (unsigned index = 0; qualified && index < qualified->getNumTemplateParameterLists();)
      lists.push_back(qualified->getTemplateParameterList(index++));
  };
  add_outer(llvm::dyn_cast<clang::DeclaratorDecl>(&declaration));
  add_outer(llvm::dyn_cast<clang::TagDecl>(&declaration));
  if (const clang::TemplateParameterList *own = declaration.getDescribedTemplateParams())
    lists.push_back(own);
  return lists;
}

/// Empty for one that no list can take. Kernels that differ only in such a one are then refused.
std::string parameter_as_type(const clang::NamedDecl &parameter) {
  const std::string name = parameter.getName().str() + (parameter.isParameterPack() ? "..." : "");
  if (const auto *value = llvm::dyn_cast<clang::NonTypeTemplateParmDecl>(&parameter))
    return value->getType()->isReferenceType()
               ? ""
               : fmt::format("{}value_list<{}>", sites_prefix, name);
  if (const auto *pattern = llvm::dyn_cast<clang::TemplateTemplateParmDecl>(&parameter))
    return llvm::all_of(*pattern->getTemplateParameters(),
                        [](const clang::NamedDecl *inner) {
                          return llvm::isa<clang::TemplateTypeParmDecl>(inner);
                        })
               ? fmt::format("{}template_list<{}>", sites_prefix, name)
               : "";
  return name;
}

} // namespace

std::vector<std::string> context_as_text(const clang::CXXRecordDecl &written) {
  std::vector<std::string> types;
  for (const clang::Decl *declaration : enclosing_declarations(written)) {
    for (const clang::TemplateParameterList *list : parameter_lists(*declaration))
      for (const clang::NamedDecl *parameter : *list)
        if (!parameter->isImplicit() && parameter->getIdentifier())
          types.push_back(parameter_as_type(*parameter));
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
        function && function->getDescribedFunctionTemplate() &&
        llvm::any_of(*function->getDescribedTemplateParams(),
                     [](const clang::NamedDecl *one) { return one->isImplicit(); }))
      for (const clang::ParmVarDecl *parameter : function->parameters()) // They may be `auto`.
        if (parameter->getIdentifier() && parameter->getType()->isDependentType())
          types.push_back(fmt::format("{}type_list<decltype({}){}>", sites_prefix,
                                      parameter->getName().str(),
                                      parameter->isParameterPack() ? "..." : ""));
  }
  std::erase(types, "");
  return types;
}

std::vector<clang::QualType> context_types(const clang::CXXRecordDecl &instance) {
  std::vector<clang::QualType> types;
  // An instantiated member's class is around it in meaning, wherever it is defined.
  std::vector<const clang::Decl *> declarations = enclosing_declarations(instance);
  for (const clang::DeclContext *scope = &instance; scope; scope = scope->getParent())
    declarations.push_back(clang::Decl::castFromDeclContext(scope));
  for (const clang::Decl *declaration : declarations)
    for (const clang::TemplateArgument &argument : template_arguments(*declaration))
      if (argument.getKind() == clang::TemplateArgument::Type)
        types.push_back(argument.getAsType());
  return types;
}

std::vector<clang::QualType> instantiated_types(const clang::ValueDecl &variable,
                                                const clang::CXXRecordDecl &instance) {
  std::vector<clang::QualType> types;
  const auto consider = [&](const clang::Decl *candidate) {
    if (const auto *value = llvm::dyn_cast_or_null<clang::ValueDecl>(candidate);
        value && value->getLocation() == variable.getLocation())
      types.push_back(value->getType().getNonReferenceType());
  };
  for (const clang::DeclContext *scope = &instance; !scope->isFileContext();
       scope = scope->getParent()) {
    if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(scope)) {
      llvm::for_each(function->parameters(), consider);
      llvm::for_each(function->decls(), consider);
    } else if (const auto *lambda = llvm::dyn_cast<clang::CXXRecordDecl>(scope)) {
      for (const clang::LambdaCapture &capture : lambda->captures())
        consider(capture.capturesVariable() ? capture.getCapturedVar() : nullptr);
    }
  }
  return types;
}

} // namespace kernelbind::outliner
