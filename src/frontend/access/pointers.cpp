#include "frontend/access/pointers.hpp"

#include <clang/AST/DeclCXX.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <functional>

namespace kernelbind::frontend {
namespace {

using clang::Expr;
using clang::QualType;
using llvm::dyn_cast;
using llvm::isa;

/// Whether `matches` holds for the type, or for that of any member or element within it.
bool has_part(QualType type, llvm::function_ref<bool(QualType)> matches) {
  llvm::SmallPtrSet<const clang::RecordDecl *, 8> seen;
  for (llvm::SmallVector<QualType> pending{type}; !pending.empty();) {
    const QualType next = pending.pop_back_val();
    if (matches(next))
      return true;
    const clang::RecordDecl *record = next->getAsRecordDecl();
    if (next->isArrayType())
      pending.emplace_back(next->getBaseElementTypeUnsafe(), 0);
    if (!record || !seen.insert(record).second)
      continue;
    for (const clang::FieldDecl *field : record->fields())
      pending.push_back(field->getType());
    if (const auto *derived = dyn_cast<clang::CXXRecordDecl>(record);
        derived && derived->hasDefinition())
      for (const clang::CXXBaseSpecifier &base : derived->bases())
        pending.push_back(base.getType());
  }
  return false;
}

} // namespace

bool points_to_const(QualType type) {
  return type->isPointerType() && type->getPointeeType().getCanonicalType().isConstQualified();
}

bool has_read_only_elements(QualType type) {
  const auto *pointer = dyn_cast<clang::PointerType>(type.IgnoreParens().getTypePtr());
  if (!pointer)
    return false;
  QualType element = pointer->getPointeeType();
  while (!element.isLocalConstQualified() && isa<clang::AttributedType>(element.getTypePtr()))
    element = llvm::cast<clang::AttributedType>(element.getTypePtr())->getModifiedType();
  return element.isLocalConstQualified() && !has_part(element, [](QualType part) {
           return part->isArrayType() || part->isPointerType();
         });
}

bool may_drop_const(const clang::CastExpr &cast) {
  const QualType from = cast.getSubExpr()->getType();
  const QualType to = cast.getType();
  return to->isPointerType() && !points_to_const(to) &&
         (cast.getCastKind() == clang::CK_IntegralToPointer || points_to_const(from));
}

bool holds_pointer(QualType type) {
  return has_part(type,
                  [](QualType part) { return part->isPointerType() || part->isReferenceType(); });
}

bool may_make_pointer(const clang::Stmt &statement) {
  if (isa<clang::AsTypeExpr, clang::VAArgExpr>(statement))
    return holds_pointer(llvm::cast<Expr>(statement).getType());
  if (const auto *assembly = dyn_cast<clang::AsmStmt>(&statement)) {
    const auto is_pointer = [](const Expr *operand) { return holds_pointer(operand->getType()); };
    return llvm::any_of(assembly->outputs(), is_pointer) ||
           llvm::any_of(assembly->inputs(), is_pointer) ||
           llvm::any_of(assembly->inputs(), std::mem_fn(&Expr::isGLValue));
  }
  const auto *cast = dyn_cast<clang::CastExpr>(&statement);
  if (!cast)
    return false;
  if (llvm::is_contained({clang::CK_LValueToRValueBitCast, clang::CK_LValueBitCast},
                         cast->getCastKind()))
    return holds_pointer(cast->getType());
  // A pointer that is stored in memory can be copied out as another type.
  const QualType from = cast->getSubExpr()->getType()->getPointeeType();
  const QualType to = cast->getType()->getPointeeType();
  if (to.isNull() || cast->getCastKind() == clang::CK_NullToPointer)
    return false;
  if (from.isNull())
    return cast->getCastKind() == clang::CK_IntegralToPointer && holds_pointer(to);
  return from.getCanonicalType().getTypePtr() != to.getCanonicalType().getTypePtr() &&
         (holds_pointer(from) || holds_pointer(to));
}

bool exposes_address(const clang::Stmt &statement) {
  if (const auto *bits = dyn_cast<clang::AsTypeExpr>(&statement))
    return holds_pointer(bits->getSrcExpr()->getType());
  if (const auto *operation = dyn_cast<clang::BinaryOperator>(&statement))
    return operation->getOpcode() == clang::BO_Sub &&
           operation->getRHS()->getType()->isPointerType();
  const auto *cast = dyn_cast<clang::CastExpr>(&statement);
  return cast &&
         llvm::is_contained({clang::CK_PointerToIntegral, clang::CK_LValueToRValueBitCast,
                             clang::CK_LValueBitCast},
                            cast->getCastKind()) &&
         holds_pointer(cast->getSubExpr()->getType());
}

} // namespace kernelbind::frontend
