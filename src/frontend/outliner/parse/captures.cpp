#include "frontend/outliner/parse/captures.hpp"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace kernelbind::outliner {
namespace {

bool is_automatic(const clang::ValueDecl *entity) {
  if (const auto *binding = llvm::dyn_cast<clang::BindingDecl>(entity))
    entity = binding->getDecomposedDecl();
  const auto *variable = llvm::dyn_cast_or_null<clang::VarDecl>(entity);
  return variable && variable->hasLocalStorage();
}

/// Whether `entity` is from outside `lambda`, and each lambda in between can hand it on.
bool can_capture(const clang::CXXRecordDecl &lambda, const clang::ValueDecl *entity) {
  const clang::DeclContext *scope = lambda.getParent();
  if (entity && entity->getDeclContext() == scope)
    return true;
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(scope);
  if (!method || !method->getParent()->isLambda())
    return !entity && (method ? method->isInstance() : scope->isRecord());
  const clang::CXXRecordDecl &outer = *method->getParent();
  return llvm::is_contained(llvm::map_range(outer.captures(), captured_entity), entity) ||
         (outer.getLambdaCaptureDefault() != clang::LCD_None && can_capture(outer, entity));
}

/// A constant number that is only read is left to ConstantFinder.
bool may_need_capture(const clang::DeclRefExpr &use) {
  return use.isNonOdrUse() != clang::NOUR_Unevaluated &&
         (use.isNonOdrUse() != clang::NOUR_Constant || !use.getType()->isScalarType());
}

bool uses_this(const clang::Stmt &statement) {
  if (const auto *member = llvm::dyn_cast<clang::CXXDependentScopeMemberExpr>(&statement))
    return member->isImplicitAccess();
  if (const auto *member = llvm::dyn_cast<clang::UnresolvedMemberExpr>(&statement))
    return member->isImplicitAccess();
  return llvm::isa<clang::CXXThisExpr>(statement);
}

void add_uses(const clang::Stmt *statement, OuterUses &uses) {
  if (!statement)
    return;
  if (const auto *use = llvm::dyn_cast<clang::DeclRefExpr>(statement);
      use && may_need_capture(*use))
    uses.insert({use->getDecl(), use->getLocation()});
  if (uses_this(*statement))
    uses.insert({nullptr, statement->getBeginLoc()});
  if (const auto *inner = llvm::dyn_cast<clang::LambdaExpr>(statement))
    for (const clang::LambdaCapture &capture : inner->explicit_captures())
      uses.insert({captured_entity(capture), capture.getLocation()});
  for (const clang::Stmt *child : statement->children())
    add_uses(child, uses);
}

/// C++ needs no capture of a constant. But once a lambda around has named one, GCC refuses it in a
/// lambda that cannot capture it, even in a type or a template's argument.
struct ConstantFinder : clang::RecursiveASTVisitor<ConstantFinder> {
  bool VisitDeclRefExpr(clang::DeclRefExpr *use) {
    if (use->isNonOdrUse() != clang::NOUR_Unevaluated &&
        use->getDecl()->getType().isConstQualified())
      (can_be_listed ? wanted : unwanted).insert({use->getDecl(), use->getLocation()});
    return true;
  }
  /// For the same reason, to list what an inner lambda cannot capture would break that one.
  bool TraverseLambdaExpr(clang::LambdaExpr *inner) {
    const llvm::SaveAndRestore within(can_be_listed, can_be_listed && inner->getCaptureDefault() !=
                                                                          clang::LCD_None);
    return RecursiveASTVisitor::TraverseLambdaExpr(inner);
  }
  bool TraverseCXXRecordDecl(clang::CXXRecordDecl *) { return true; }

  OuterUses wanted, unwanted;
  bool can_be_listed = true;
};

} // namespace

const clang::ValueDecl *captured_entity(const clang::LambdaCapture &capture) {
  return capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
}

OuterUses outer_uses(const clang::CXXRecordDecl &lambda) {
  OuterUses uses;
  add_uses(lambda.getLambdaCallOperator()->getBody(), uses);
  ConstantFinder constants;
  constants.TraverseStmt(lambda.getLambdaCallOperator()->getBody());
  for (const auto &use : constants.wanted)
    if (constants.unwanted.count(use.first) == 0)
      uses.insert(use);
  uses.remove_if([&](const auto &use) {
    return (use.first && !is_automatic(use.first)) || !can_capture(lambda, use.first);
  });
  for (const clang::LambdaCapture &capture : lambda.captures())
    uses.insert({captured_entity(capture), capture.getLocation()});
  return uses;
}

} // namespace kernelbind::outliner
