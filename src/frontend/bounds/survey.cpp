#include "frontend/bounds/survey.hpp"

#include <clang/AST/Expr.h>

namespace kernelbind::frontend {
namespace {

bool points_to_private(const clang::VarDecl &variable) {
  if (!llvm::isa<clang::ParmVarDecl>(variable) || !variable.getType()->isPointerType())
    return false;
  const clang::LangAS space = variable.getType()->getPointeeType().getAddressSpace();
  return space == clang::LangAS::opencl_private || space == clang::LangAS::opencl_generic;
}

/// The `p` of `*p` and `p->x`, or null.
const clang::Expr *followed_pointer(const clang::Stmt &place) {
  if (const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(&place))
    return unary->getOpcode() == clang::UO_Deref ? unary->getSubExpr() : nullptr;
  if (const auto *member = llvm::dyn_cast<clang::MemberExpr>(&place))
    return member->isArrow() ? member->getBase() : nullptr;
  const auto *lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(&place);
  return lanes && lanes->isArrow() ? lanes->getBase() : nullptr;
}

/// The variable that an lvalue is or is a part of, or the private_pointer() that leads to it.
const clang::VarDecl *whole_variable(const clang::Expr *place) {
  while (place) {
    place = place->IgnoreParens();
    if (const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(place))
      return llvm::dyn_cast<clang::VarDecl>(name->getDecl());
    if (const clang::Expr *pointer = followed_pointer(*place))
      return private_pointer(*pointer);
    if (const auto *member = llvm::dyn_cast<clang::MemberExpr>(place))
      place = member->getBase();
    else if (const auto *lanes = llvm::dyn_cast<clang::ExtVectorElementExpr>(place))
      place = lanes->getBase();
    else if (const auto *element = llvm::dyn_cast<clang::ArraySubscriptExpr>(place))
      place =
          element->getBase()->isGLValue() ? element->getBase() : decayed_array(*element->getBase());
    else
      break;
  }
  return nullptr;
}

} // namespace

const clang::Expr *decayed_array(const clang::Expr &pointer) {
  const auto *cast = llvm::dyn_cast<clang::ImplicitCastExpr>(pointer.IgnoreParens());
  return cast && cast->getCastKind() == clang::CK_ArrayToPointerDecay ? cast->getSubExpr()
                                                                      : nullptr;
}

const clang::VarDecl *private_pointer(const clang::Expr &pointer) {
  const auto *cast = llvm::dyn_cast<clang::ImplicitCastExpr>(pointer.IgnoreParens());
  if (!cast || cast->getCastKind() != clang::CK_LValueToRValue)
    return nullptr;
  const auto *name = llvm::dyn_cast<clang::DeclRefExpr>(cast->getSubExpr()->IgnoreParens());
  const auto *variable = name ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return variable && points_to_private(*variable) ? variable : nullptr;
}

const clang::Expr &unqualified_argument(const clang::Expr &argument) {
  const auto *cast = llvm::dyn_cast<clang::ImplicitCastExpr>(argument.IgnoreParens());
  if (!cast || cast->getCastKind() == clang::CK_LValueToRValue || !cast->getType()->isPointerType())
    return *argument.IgnoreParens();
  const clang::QualType from = cast->getSubExpr()->getType(), to = cast->getType();
  const auto pointee = [](clang::QualType type) {
    return type->getPointeeType().getCanonicalType().getTypePtr();
  };
  return from->isPointerType() && pointee(from) == pointee(to)
             ? unqualified_argument(*cast->getSubExpr())
             : *cast;
}

const clang::Expr *addressed_place(const clang::Expr &pointer) {
  const auto *unary = llvm::dyn_cast<clang::UnaryOperator>(&pointer);
  return unary && unary->getOpcode() == clang::UO_AddrOf ? unary->getSubExpr() : nullptr;
}

bool Survey::borrows(const clang::VarDecl &parameter) const {
  return is_structured_ && points_to_private(parameter) && !copied_.contains(&parameter) &&
         !is_address_taken(parameter);
}

void Survey::visit_call(const clang::CallExpr &call) {
  visit(call.getCallee());
  const clang::FunctionDecl *callee = call.getDirectCallee();
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    const clang::Expr &argument = unqualified_argument(*call.getArg(i));
    const clang::Expr *place = addressed_place(argument);
    const clang::VarDecl *lent = place ? whole_variable(place) : private_pointer(argument);
    if (lent && callee && borrows_(*callee, i)) {
      assigned_.push_back(lent);
      visit(place);
    } else {
      visit(call.getArg(i));
    }
  }
}

llvm::ArrayRef<const clang::VarDecl *> Survey::assigned_in(const clang::Stmt &loop) const {
  const auto [begin, end] = loops_.lookup(&loop);
  return llvm::ArrayRef(assigned_).slice(begin, end - begin);
}

void Survey::visit_children(const clang::Stmt &statement) {
  for (const clang::Stmt *child : statement.children())
    visit(child);
}

/// A label anywhere else than here, as in Duff's device, makes the function unstructured.
void Survey::visit_cases(const clang::Stmt &body) {
  is_structured_ &= llvm::isa<clang::CompoundStmt>(body);
  for (const clang::Stmt *child : body.children()) {
    while (const auto *label = llvm::dyn_cast_or_null<clang::SwitchCase>(child))
      child = label->getSubStmt();
    visit(child);
  }
}

void Survey::visit(const clang::Stmt *statement) {
  using clang::Stmt;
  if (!statement)
    return;
  if (const clang::Expr *pointer = followed_pointer(*statement);
      pointer && private_pointer(*pointer))
    return;
  switch (statement->getStmtClass()) {
  case Stmt::CallExprClass:
    return visit_call(*llvm::cast<clang::CallExpr>(statement));
  case Stmt::DeclRefExprClass:
    if (const clang::VarDecl *variable = whole_variable(llvm::cast<clang::Expr>(statement));
        variable && points_to_private(*variable))
      copied_.insert(variable);
    return;
  case Stmt::ForStmtClass:
  case Stmt::WhileStmtClass:
  case Stmt::DoStmtClass: {
    const std::size_t begin = assigned_.size();
    visit_children(*statement);
    loops_[statement] = {begin, assigned_.size()};
    return;
  }
  case Stmt::SwitchStmtClass:
    visit(llvm::cast<clang::SwitchStmt>(statement)->getCond());
    return visit_cases(*llvm::cast<clang::SwitchStmt>(statement)->getBody());
  case Stmt::ArraySubscriptExprClass: {
    const auto *element = llvm::cast<clang::ArraySubscriptExpr>(statement);
    const clang::Expr *array = decayed_array(*element->getBase());
    visit(array ? array : element->getBase());
    return visit(element->getIdx());
  }
  case Stmt::ImplicitCastExprClass:
    if (const clang::Expr *array = decayed_array(*llvm::cast<clang::Expr>(statement)))
      addressed_.insert(whole_variable(array));
    is_structured_ &= llvm::cast<clang::Expr>(statement)->isPRValue();
    break;
  case Stmt::UnaryOperatorClass: {
    const auto *unary = llvm::cast<clang::UnaryOperator>(statement);
    if (unary->getOpcode() == clang::UO_AddrOf)
      addressed_.insert(whole_variable(unary->getSubExpr()));
    else if (unary->isIncrementDecrementOp())
      assigned_.push_back(whole_variable(unary->getSubExpr()));
    is_structured_ &= unary->getOpcode() != clang::UO_Real && unary->getOpcode() != clang::UO_Imag;
    break;
  }
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    if (const auto *binary = llvm::cast<clang::BinaryOperator>(statement); binary->isAssignmentOp())
      assigned_.push_back(whole_variable(binary->getLHS()));
    break;
  case Stmt::BlockExprClass: // It gets copies of the variables, and a call of it is not followed.
    for (const auto &capture : llvm::cast<clang::BlockExpr>(statement)->getBlockDecl()->captures())
      copied_.insert(capture.getVariable());
    return;
  case Stmt::UnaryExprOrTypeTraitExprClass:
  case Stmt::OffsetOfExprClass:
    return;
  case Stmt::GenericSelectionExprClass:
  case Stmt::ChooseExprClass:
    return visit(llvm::cast<clang::Expr>(statement)->IgnoreParens());
  case Stmt::AsTypeExprClass:
  case Stmt::AttributedStmtClass:
  case Stmt::BreakStmtClass:
  case Stmt::CharacterLiteralClass:
  case Stmt::CompoundLiteralExprClass:
  case Stmt::CompoundStmtClass:
  case Stmt::ConditionalOperatorClass:
  case Stmt::ConstantExprClass:
  case Stmt::ContinueStmtClass:
  case Stmt::ConvertVectorExprClass:
  case Stmt::CStyleCastExprClass:
  case Stmt::CXXBoolLiteralExprClass:
  case Stmt::DeclStmtClass:
  case Stmt::ExprWithCleanupsClass:
  case Stmt::ExtVectorElementExprClass:
  case Stmt::FloatingLiteralClass:
  case Stmt::IfStmtClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::InitListExprClass:
  case Stmt::IntegerLiteralClass:
  case Stmt::LabelStmtClass:
  case Stmt::MemberExprClass:
  case Stmt::NullStmtClass:
  case Stmt::ParenExprClass:
  case Stmt::PredefinedExprClass:
  case Stmt::ReturnStmtClass:
  case Stmt::StmtExprClass:
  case Stmt::StringLiteralClass:
    break;
  default:
    is_structured_ = false;
    return;
  }
  visit_children(*statement);
}

} // namespace kernelbind::frontend
