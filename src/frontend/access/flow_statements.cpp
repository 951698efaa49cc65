// What each kind of statement adds to the flow graph.
#include "frontend/access/facts.hpp"
#include "frontend/access/flow_graph.hpp"
#include "frontend/access/pointers.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/Attr.h>

namespace kernelbind::frontend {

using clang::Expr;
using clang::FunctionDecl;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::isa;

void FlowGraph::read_later(const clang::Stmt *statement, Node use) {
  if (statement)
    unread_.emplace_back(statement, use);
}

void FlowGraph::read(const clang::Stmt &statement, Node use) {
  if (may_make_pointer(statement))
    add_facts(current_->node, DropsConst);
  if (exposes_address(statement))
    add_facts(current_->node, ExposesAddress);
  if (const auto *cast = dyn_cast<clang::CastExpr>(&statement))
    return read_cast(*cast, use);
  if (const auto *operation = dyn_cast<clang::BinaryOperator>(&statement))
    return read_binary(*operation, use);
  if (const auto *operation = dyn_cast<clang::UnaryOperator>(&statement))
    return read_unary(*operation, use);
  if (const auto *call = dyn_cast<clang::CallExpr>(&statement))
    return read_call(*call, use);
  if (const auto *declarations = dyn_cast<clang::DeclStmt>(&statement)) {
    for (const clang::Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(*variable);
    return;
  }

  Node inner = isa<Expr>(statement) ? Escapes : Unused;
  if (const auto *reference = dyn_cast<clang::DeclRefExpr>(&statement)) {
    // Neither loaded nor assigned, so its address is taken.
    if (const VarDecl *variable = followed_variable(reference))
      add_facts(node_of(*variable), Escapes);
  } else if (const auto *member = dyn_cast<clang::MemberExpr>(&statement)) {
    const auto *owner = dyn_cast<clang::RecordDecl>(member->getMemberDecl()->getDeclContext());
    if (owner && owner->isUnion() && holds_pointer(member->getType()))
      add_facts(current_->node, DropsConst);
    inner = use;
  } else if (const auto *choice = dyn_cast<clang::ConditionalOperator>(&statement)) {
    read_later(choice->getCond(), Unused);
    read_later(choice->getTrueExpr(), use);
    return read_later(choice->getFalseExpr(), use);
  } else if (isa<clang::ParenExpr, clang::ArraySubscriptExpr, clang::ExtVectorElementExpr,
                 clang::CompoundStmt, clang::LabelStmt, clang::AttributedStmt>(statement)) {
    inner = use;
  } else if (isa<clang::UnaryExprOrTypeTraitExpr>(statement)) {
    return;
  } else if (isa<clang::ReturnStmt>(statement)) {
    inner = current_->result;
  } else if (const auto *block = dyn_cast<clang::BlockExpr>(&statement)) {
    for (const auto &capture : block->getBlockDecl()->captures())
      add_facts(node_of(*capture.getVariable()), Escapes);
    read_later(block->getBody(), Unused);
  } else if (isa<clang::AsmStmt>(statement)) {
    add_facts(current_->node, HasAssembly);
    inner = Escapes;
  }
  for (const clang::Stmt *child : statement.children())
    read_later(child, inner);
}

void FlowGraph::read_cast(const clang::CastExpr &cast, Node use) {
  const Expr *operand = cast.getSubExpr();
  if (may_drop_const(cast))
    add_facts(current_->node, DropsConst);
  if (isa<clang::ExplicitCastExpr>(cast) && is_double(cast.getType()))
    add_facts(current_->node, UsesDouble);
  switch (cast.getCastKind()) {
  case clang::CK_LValueToRValue:
    if (const VarDecl *variable = followed_variable(operand))
      return flow(node_of(*variable), use);
    return read_later(operand, Read);
  case clang::CK_ArrayToPointerDecay:
  case clang::CK_AddressSpaceConversion:
  case clang::CK_BitCast:
  case clang::CK_NoOp:
    return read_later(operand, use);
  case clang::CK_ToVoid:
    return read_later(operand, Unused);
  default:
    return read_later(operand, Escapes);
  }
}

void FlowGraph::read_unary(const clang::UnaryOperator &operation, Node use) {
  const Expr *operand = operation.getSubExpr();
  if (!operation.isIncrementDecrementOp())
    read_later(operand, operation.getOpcode() == clang::UO_LNot ? Unused : use);
  else if (const VarDecl *variable = followed_variable(operand))
    flow(node_of(*variable), use);
  else
    read_later(operand, Updated);
}

void FlowGraph::read_binary(const clang::BinaryOperator &operation, Node use) {
  const Expr *left = operation.getLHS();
  const Expr *right = operation.getRHS();
  if (!operation.isAssignmentOp()) {
    // The distance between two pointers is a way from one to the other.
    const Node inner = operation.getType()->isPointerType() ? use
                       : operation.getOpcode() == clang::BO_Sub && left->getType()->isPointerType()
                           ? Escapes
                           : Unused;
    read_later(left, operation.isCommaOp() ? Unused : inner);
    read_later(right, operation.isCommaOp() ? use : inner);
  } else if (const VarDecl *variable = followed_variable(left)) {
    flow(node_of(*variable), use);
    read_later(right, node_of(*variable));
  } else {
    read_later(left, operation.isCompoundAssignmentOp() ? Updated : Written);
    read_later(right, Escapes);
  }
}

void FlowGraph::read_call(const clang::CallExpr &call, Node use) {
  const FunctionDecl *callee = isa<clang::DeclRefExpr>(call.getCallee()->IgnoreImpCasts())
                                   ? call.getDirectCallee()
                                   : nullptr;
  const FunctionDecl *definition = callee ? definition_of(*callee) : nullptr;
  // Its channels and its use of double count, even if another body may run in its place.
  if (const FunctionDecl *direct = call.getDirectCallee(); direct && direct->isDefined()) {
    current_->callees.push_back(direct->getDefinition());
    const Function &called = function_of(*direct->getDefinition());
    flow(current_->node, called.node);
    flow(called.result, use);
  }
  if (!callee) {
    read_later(call.getCallee(), Escapes);
  } else if (callee->getName().starts_with("__kb_channel_")) {
    if (const auto *size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(call.getArg(0));
        size && !size->isArgumentType())
      read_channel(*size->getArgumentExpr(), callee->getName().ends_with("read") ? Read : Written);
    return;
  }

  const bool is_built_in = callee && !callee->isDefined() &&
                           (callee->isImplicit() || !locator_.visit(callee->getLocation())) &&
                           !branches_.may_overload(callee->getIdentifier());
  if (callee && !is_built_in && !callee->isDefined() && !callee->hasAttr<clang::AsmLabelAttr>() &&
      !callee->hasAttr<clang::OverloadableAttr>() &&
      branches_.is_only_declared(callee->getIdentifier())) {
    add_facts(current_->node, CallsOutside);
    outside_functions_.insert(signature_of(*callee));
  } else if (!definition && !is_built_in) {
    add_facts(current_->node, DropsConst);
  }
  for (unsigned i = 0; i < call.getNumArgs(); ++i) {
    const Expr *argument = call.getArg(i);
    Node inner = Escapes;
    if (definition && i < definition->getNumParams()) {
      const VarDecl &parameter = *definition->getParamDecl(i);
      if (is_followed(parameter))
        inner = node_of(parameter);
      else if (is_annotated(parameter, "kb:channel"))
        read_channel(*argument, node_of(parameter));
    } else if (is_built_in &&
               (argument->getType()->isPointerType() || argument->getType()->isImageType())) {
      inner = built_in_use(callee->getName(), i);
      if (inner == Escapes)
        add_facts(current_->node, DropsConst);
    }
    // Clang checks some built-in functions by hand, and leaves their arguments as lvalues.
    if (const VarDecl *variable = followed_variable(argument))
      flow(node_of(*variable), inner);
    else
      read_later(argument, inner);
  }
}

void FlowGraph::read_channel(const Expr &channel, Node use) {
  const Expr *base = channel.IgnoreParenImpCasts();
  while (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(base)) {
    read_later(element->getIdx(), Unused);
    base = element->getBase()->IgnoreParenImpCasts();
  }
  const VarDecl *variable = variable_named(base);
  if (variable && variable->hasLocalStorage()) {
    flow(node_of(*variable), use);
  } else if (variable) {
    current_->channels.emplace_back(variable, use);
    has_channels_ = true;
  }
}

} // namespace kernelbind::frontend
