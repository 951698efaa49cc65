#include "frontend/parser/sema.hpp"

#include "frontend/compat/clang_versions.hpp"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

namespace kernelbind::frontend {
namespace {

using clang::AnnotateAttr;
using clang::ParsedAttr;

struct IntelAttributes : clang::ParsedAttrInfo {
  IntelAttributes() {
    static constexpr Spelling names[] = {{ParsedAttr::AS_GNU, "autorun"},
                                         {ParsedAttr::AS_GNU, "buffer_location"},
                                         {ParsedAttr::AS_GNU, "local_mem_size"},
                                         {ParsedAttr::AS_GNU, "max_global_work_dim"},
                                         {ParsedAttr::AS_GNU, "max_work_group_size"},
                                         {ParsedAttr::AS_GNU, "num_compute_units"},
                                         {ParsedAttr::AS_GNU, "uses_global_work_offset"}};
    Spellings = names;
    OptArgs = 3;
  }

  AttrHandling handleDeclAttribute(clang::Sema &sema, clang::Decl *declaration,
                                   const ParsedAttr &attribute) const noexcept override {
    llvm::SmallVector<clang::Expr *, 3> arguments;
    for (unsigned i = 0; i < attribute.getNumArgs(); ++i)
      arguments.push_back(argument(sema, attribute, i));
    const std::string name = std::string(intel_prefix) + attribute.getNormalizedFullName();
    declaration->addAttr(AnnotateAttr::Create(sema.Context, name, arguments.data(),
                                              arguments.size(), attribute.getRange()));
    return AttributeApplied;
  }

  /// Clang leaves an argument that is one name unresolved.
  static clang::Expr *argument(clang::Sema &sema, const ParsedAttr &attribute, unsigned index) {
    if (!attribute.isArgIdent(index))
      return attribute.getArgAsExpr(index);
    auto *value = llvm::dyn_cast_or_null<clang::ValueDecl>(
        sema.LookupSingleName(sema.getCurScope(), identifier_of(*attribute.getArgAsIdent(index)),
                              attribute.getLoc(), clang::Sema::LookupOrdinaryName));
    if (!value)
      return new (sema.Context) clang::ImplicitValueInitExpr(sema.Context.VoidTy);
    const auto kind = llvm::isa<clang::VarDecl>(value) ? clang::VK_LValue : clang::VK_PRValue;
    return sema.BuildDeclRefExpr(value, value->getType(), kind, attribute.getLoc());
  }
};

const clang::ParsedAttrInfoRegistry::Add<IntelAttributes> registration("kernelbind-intel", "");

} // namespace

bool is_annotated(const clang::Decl &declaration, std::string_view text) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(), [&](const AnnotateAttr *mark) {
    return mark->getAnnotation() == llvm::StringRef(text);
  });
}

const clang::Decl *function_being_parsed(const clang::Sema &sema) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(sema.CurContext);
}

void declare_built_in(clang::Sema &sema, clang::IdentifierInfo &name) {
  const bool is_declared = name.getFETokenInfo() != nullptr;
  if (is_declared || name.getBuiltinID() != 0 || !function_being_parsed(sema))
    return;
  clang::LookupResult overloads(sema, &name, {}, clang::Sema::LookupOrdinaryName);
  sema.LookupBuiltin(overloads);
  for (clang::NamedDecl *overload : overloads)
    sema.IdResolver.AddDecl(overload);
}

} // namespace kernelbind::frontend
