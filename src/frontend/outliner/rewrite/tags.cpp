#include "frontend/outliner/rewrite/tags.hpp"

#include <clang/Basic/SourceManager.h>
#include <fmt/format.h>
#include <llvm/Support/MD5.h>

namespace kernelbind::outliner {
namespace {

void tag_lambda(const clang::FunctionDecl &call, const std::string &attributes, Edits &edits) {
  const std::string for_clang = fmt::format(" KB_SYCL_CLANG_ATTRIBUTES({}) ", attributes);
  const std::string for_gcc = fmt::format(" KB_SYCL_GCC_ATTRIBUTES({}) ", attributes);
  const clang::FunctionTypeLoc type = call.getFunctionTypeLoc();
  const clang::SourceLocation body = call.getBody()->getBeginLoc();
  const clang::SourceManager &sources = call.getASTContext().getSourceManager();
  if (type.getRParenLoc().isInvalid() || *sources.getCharacterData(type.getRParenLoc()) != ')')
    return edits.insert_before(body, "()" + for_clang + for_gcc);
  edits.insert_after(type.getRParenLoc(), for_clang);
  const bool ends_with_specifiers =
      type.getReturnLoc().getBeginLoc().isInvalid() && !call.getTrailingRequiresClause();
  edits.insert_before(ends_with_specifiers ? body : type.getLParenLoc(), for_gcc);
}

void tag_function(const clang::FunctionDecl &function, const std::string &tag, Edits &edits) {
  if (!function.isExternallyVisible() ||
      function.getASTContext().getSourceManager().isInMainFile(function.getLocation()))
    return;
  // GCC drops the tag of a function template, but one that is inlined needs no name at all.
  const bool is_template = function.getDescribedFunctionTemplate() != nullptr;
  const std::string attributes =
      fmt::format("__abi_tag__(\"{}\"){}", tag, is_template ? ", __always_inline__" : "");
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
      method && method->getParent()->isLambda())
    return tag_lambda(function, attributes, edits);
  for (const clang::FunctionDecl *declaration : function.redecls())
    edits.insert_before(
        declaration->getTypeSpecStartLoc(),
        fmt::format(" __attribute__(({})) {}", attributes,
                    is_template && !declaration->isInlineSpecified() ? "inline " : ""));
}

} // namespace

void tag_for_linker(const Unit &unit, const TagSet &shared, Edits &edits) {
  // Two outlined sources may differ too, in which of a function's lambdas they rewrite.
  const std::string tag = fmt::format(
      "kb{:x}", llvm::MD5Hash(unit.sources().getBufferData(unit.sources().getMainFileID())));
  llvm::DenseSet<const clang::CXXRecordDecl *> rewritten;
  std::vector<const clang::Decl *> makers(unit.declarations.begin(), unit.declarations.end());
  for (const clang::TagDecl *part : shared)
    if (has_capture_default(*part)) {
      const clang::CXXRecordDecl &lambda = as_written(*llvm::cast<clang::CXXRecordDecl>(part));
      rewritten.insert(&lambda);
      tag_function(*lambda.getLambdaCallOperator(), tag, edits);
      makers.push_back(clang::Decl::castFromDeclContext(part->getParent())); // It may be a lambda.
    }

  const auto is_rewritten = [&](const clang::TagDecl *part) {
    return has_capture_default(*part) &&
           rewritten.contains(&as_written(*llvm::cast<clang::CXXRecordDecl>(part)));
  };
  for (const clang::Decl *maker : makers) {
    const auto *function = llvm::dyn_cast<clang::FunctionDecl>(maker);
    if (!function || !function->getDeclaredReturnType()->getContainedDeducedType() ||
        is_library(*function))
      continue;
    TagSet parts;
    add_parts(function->getReturnType().getNonReferenceType(), true, parts);
    const clang::FunctionDecl *pattern = function->getTemplateInstantiationPattern();
    if (llvm::any_of(parts, is_rewritten))
      tag_function(pattern ? *pattern : *function, tag, edits);
  }
}

} // namespace kernelbind::outliner
