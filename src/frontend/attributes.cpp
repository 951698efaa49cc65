#include "frontend/attributes.hpp"

#include "frontend/clang_versions.hpp"
#include "frontend/types.hpp"

#include <clang/AST/Attr.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

using clang::AnnotateAttr;
using clang::ParsedAttr;
using llvm::StringRef;

constexpr llvm::StringLiteral intel_prefix = "kb:intel:";

/// Keeps each of Intel's attributes in the tree as an annotation with the same arguments.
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
                                   const ParsedAttr &attribute) const override {
    llvm::SmallVector<clang::Expr *, 3> arguments;
    for (unsigned i = 0; i < attribute.getNumArgs(); ++i)
      arguments.push_back(argument(sema, attribute, i));
    const std::string name = intel_prefix.str() + attribute.getNormalizedFullName();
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

class IntelAttribute {
public:
  IntelAttribute(const AnnotateAttr &annotation, const clang::ASTContext &context)
      : annotation_(annotation), context_(context) {}

  StringRef name() const { return annotation_.getAnnotation().drop_front(intel_prefix.size()); }
  unsigned count() const { return annotation_.args_size(); }

  std::uint64_t number(unsigned index = 0) const {
    clang::Expr::EvalResult result;
    if (index >= count() || annotation_.args_begin()[index]->isValueDependent() ||
        !annotation_.args_begin()[index]->EvaluateAsInt(result, context_) ||
        result.Val.getInt().isNegative())
      refuse("a constant that is not negative; a macro in it may need -D");
    return result.Val.getInt().getLimitedValue();
  }

  std::uint64_t size(unsigned index = 0) const {
    const std::uint64_t value = number(index);
    if (value == 0)
      refuse("sizes above zero");
    return value;
  }

  ir::Extent extent() const {
    return {size(0), count() > 1 ? size(1) : 1, count() > 2 ? size(2) : 1};
  }

  std::string text() const {
    const auto *literal =
        count() == 1 ? llvm::dyn_cast<clang::StringLiteral>(*annotation_.args_begin()) : nullptr;
    if (!literal)
      refuse("one string");
    return literal->getBytes().str();
  }

private:
  [[noreturn]] void refuse(std::string_view wanted) const {
    throw Unfaithful{annotation_.getLocation(), fmt::format("'{}' needs {}", name().str(), wanted)};
  }

  const AnnotateAttr &annotation_;
  const clang::ASTContext &context_;
};

std::vector<IntelAttribute> intel_attributes(const clang::Decl &declaration) {
  std::vector<IntelAttribute> found;
  for (const auto *annotation : declaration.specific_attrs<AnnotateAttr>())
    if (annotation->getAnnotation().starts_with(intel_prefix))
      found.emplace_back(*annotation, declaration.getASTContext());
  return found;
}

} // namespace

bool import_attributes(const clang::FunctionDecl &function, ir::Kernel &kernel) {
  const clang::ASTContext &context = function.getASTContext();
  if (const auto *required = function.getAttr<clang::ReqdWorkGroupSizeAttr>())
    kernel.required_group_size = {group_size(required->getXDim(), context),
                                  group_size(required->getYDim(), context),
                                  group_size(required->getZDim(), context)};
  const auto attributes = intel_attributes(function);
  for (const IntelAttribute &attribute : attributes) {
    const StringRef name = attribute.name();
    if (name == "autorun")
      kernel.autorun = true;
    else if (name == "max_global_work_dim")
      kernel.single_work_item = attribute.number() == 0;
    else if (name == "uses_global_work_offset")
      kernel.forbids_offset = attribute.number() == 0;
    else if (name == "num_compute_units")
      kernel.compute_units = attribute.extent();
    else if (name == "max_work_group_size" && attribute.count() == 1)
      kernel.max_group_items = attribute.size();
    else if (name == "max_work_group_size")
      kernel.max_group_size = attribute.extent();
  }
  return !attributes.empty();
}

bool import_attributes(const clang::ParmVarDecl &declaration, ir::Parameter &parameter) {
  const auto attributes = intel_attributes(declaration);
  for (const IntelAttribute &attribute : attributes) {
    if (attribute.name() == "local_mem_size")
      parameter.local_mem_size = attribute.size();
    else if (attribute.name() == "buffer_location")
      parameter.buffer_location = attribute.text();
  }
  return !attributes.empty();
}

bool is_annotated(const clang::Decl &declaration, std::string_view text) {
  return llvm::any_of(declaration.specific_attrs<AnnotateAttr>(), [&](const AnnotateAttr *mark) {
    return mark->getAnnotation() == StringRef(text);
  });
}

const clang::Decl *function_being_parsed(const clang::Sema &sema) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(sema.CurContext);
}

} // namespace kernelbind::frontend
