#include "frontend/import/attributes.hpp"

#include "frontend/import/unsupported.hpp"
#include "frontend/compat/clang_versions.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

using clang::AnnotateAttr;
using llvm::StringRef;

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
    throw Unsupported{annotation_.getLocation(),
                      fmt::format("'{}' needs {}", name().str(), wanted)};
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

} // namespace kernelbind::frontend
