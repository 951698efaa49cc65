#include "frontend/access.hpp"

#include "frontend/attributes.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>

namespace kernelbind::frontend {
namespace {

using clang::Expr;
using clang::FunctionDecl;
using clang::QualType;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::isa;
using llvm::StringRef;

/// Facts. The nodes up to Escapes are constants, each with its own number as its facts.
enum : unsigned {
  Unused = 0,
  Read = 1,
  Written = 2,
  Updated = Read | Written,
  Escapes = 4,    ///< It goes where it is not followed.
  DropsConst = 8, ///< Of a function: it may write through a const pointer that has escaped.
  UsesDouble = 16
};

bool is_followed(const VarDecl &variable) {
  const QualType type = variable.getType();
  return variable.hasLocalStorage() && (type->isPointerType() || type->isImageType());
}

const VarDecl *variable_named(const Expr *expression) {
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expression->IgnoreParens());
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

const VarDecl *followed_variable(const Expr *expression) {
  const VarDecl *variable = variable_named(expression);
  return variable && is_followed(*variable) ? variable : nullptr;
}

bool is_double(QualType type) {
  const clang::Type *element = type->getBaseElementTypeUnsafe();
  if (const auto *vector = element->getAs<clang::VectorType>())
    element = vector->getElementType().getTypePtr();
  return element->isSpecificBuiltinType(clang::BuiltinType::Double);
}

bool points_to_const(QualType type) {
  return type->isPointerType() && type->getPointeeType().getCanonicalType().isConstQualified();
}

bool may_hold_a_pointer(QualType type) {
  const clang::Type *element = type->getBaseElementTypeUnsafe();
  return type.getAddressSpace() != clang::LangAS::opencl_global &&
         (element->isPointerType() || element->isRecordType());
}

bool may_drop_const(const clang::CastExpr &cast) {
  const QualType from = cast.getSubExpr()->getType();
  const QualType to = cast.getType();
  if (!to->isPointerType())
    return false;
  if (cast.getCastKind() == clang::CK_IntegralToPointer)
    return !points_to_const(to);
  if (!from->isPointerType() || cast.getCastKind() == clang::CK_LValueToRValue)
    return false;
  // A pointer that is stored in memory can be copied out as another type.
  const QualType source = from->getPointeeType().getCanonicalType();
  const QualType target = to->getPointeeType().getCanonicalType();
  const bool reinterprets = source.getTypePtr() != target.getTypePtr() &&
                            (may_hold_a_pointer(source) || may_hold_a_pointer(target));
  return reinterprets || (points_to_const(from) && !points_to_const(to));
}

/// What a function of OpenCL C does with the argument at `index`.
unsigned built_in_use(const FunctionDecl &callee, unsigned index) {
  const StringRef name = callee.getName();
  if (name == "prefetch" || name == "printf" || name.starts_with("get_image_"))
    return Unused;
  if (name.starts_with("read_image") || name.starts_with("atomic_load") ||
      name.starts_with("vload"))
    return Read;
  if (name.starts_with("async_work_group_"))
    return index == 0 ? Written : Read;
  if (name == "write_pipe")
    return Read;
  for (const StringRef writer :
       {"write_image", "vstore", "atomic_store", "atomic_init", "read_pipe", "fract", "frexp",
        "lgamma_r", "modf", "remquo", "sincos"})
    if (name.starts_with(writer))
      return Written;
  return name.starts_with("atom") ? Updated : Escapes;
}

} // namespace

AccessAnalysis::AccessAnalysis(const Locator &locator, const source::OffBranches &branches,
                               const std::set<const clang::Decl *> &incomplete_functions)
    : locator_(locator), branches_(branches), incomplete_functions_(incomplete_functions) {
  for (Facts facts = Unused; facts <= Escapes; ++facts)
    nodes_.push_back({facts, {}});
}

AccessAnalysis::Node AccessAnalysis::add_node() {
  nodes_.emplace_back();
  return static_cast<Node>(nodes_.size() - 1);
}

AccessAnalysis::Node AccessAnalysis::node_of(const VarDecl &variable) {
  Node &node = variables_[&variable];
  return node ? node : node = add_node();
}

AccessAnalysis::Function &AccessAnalysis::function_of(const FunctionDecl &definition) {
  const auto [entry, is_new] = functions_.try_emplace(&definition);
  if (is_new) {
    entry->second.node = add_node();
    entry->second.result = add_node();
    unread_functions_.push_back(&definition);
  }
  return entry->second;
}

void AccessAnalysis::add_facts(Node node, Facts facts) {
  for (llvm::SmallVector<Node, 8> pending{node}; !pending.empty();) {
    NodeState &state = nodes_[pending.pop_back_val()];
    if ((state.facts & facts) != facts)
      pending.append(state.sources);
    state.facts |= facts;
  }
}

void AccessAnalysis::flow(Node source, Node use) {
  if (use > Escapes)
    nodes_[use].sources.push_back(source);
  add_facts(source, nodes_[use].facts);
}

source::Doubt AccessAnalysis::doubt_about(const FunctionDecl &definition) const {
  if (definition.hasSkippedBody())
    return branches_.doubt_unparsed();
  const clang::SourceManager &sources = definition.getASTContext().getSourceManager();
  const clang::CharSourceRange range = sources.getExpansionRange(definition.getSourceRange());
  const source::Visit *visit = locator_.visit(range.getBegin());
  if (incomplete_functions_.contains(&definition) || !visit ||
      visit != locator_.visit(range.getEnd()))
    return branches_.doubt_unparsed();
  return branches_.doubt(
      definition.getName(), *visit,
      {sources.getFileOffset(range.getBegin()), sources.getFileOffset(range.getEnd()) + 1});
}

void AccessAnalysis::read_function(const FunctionDecl &definition) {
  current_ = &function_of(definition);
  doubt_ = doubt_about(definition);
  if (doubt_.drops_const)
    add_facts(current_->node, DropsConst);
  for (const clang::ParmVarDecl *parameter : definition.parameters())
    declare(*parameter);
  read_later(definition.getBody(), Unused);
  while (!unread_.empty()) {
    const auto [statement, use] = unread_.back();
    unread_.pop_back();
    read(*statement, use);
  }
}

void AccessAnalysis::declare(const VarDecl &variable) {
  if (is_double(variable.getType()))
    add_facts(current_->node, UsesDouble);
  const bool follows = is_followed(variable);
  if (follows && (doubt_.covers_all || doubt_.names.contains(variable.getName())))
    add_facts(node_of(variable), Escapes);
  read_later(variable.getInit(), follows ? node_of(variable) : Escapes);
}

void AccessAnalysis::read_later(const clang::Stmt *statement, Node use) {
  if (statement)
    unread_.emplace_back(statement, use);
}

void AccessAnalysis::read(const clang::Stmt &statement, Node use) {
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
    if (owner && owner->isUnion() && !member->getType()->isArithmeticType() &&
        !member->getType()->isVectorType())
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
  } else if (isa<clang::AsmStmt>(statement) ||
             (isa<clang::AsTypeExpr>(statement) &&
              llvm::cast<Expr>(statement).getType()->isPointerType())) {
    add_facts(current_->node, DropsConst);
    inner = Escapes;
  }
  for (const clang::Stmt *child : statement.children())
    read_later(child, inner);
}

void AccessAnalysis::read_cast(const clang::CastExpr &cast, Node use) {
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
  case clang::CK_PointerToBoolean:
  case clang::CK_ToVoid:
    return read_later(operand, Unused);
  default:
    return read_later(operand, Escapes);
  }
}

void AccessAnalysis::read_unary(const clang::UnaryOperator &operation, Node use) {
  const Expr *operand = operation.getSubExpr();
  if (!operation.isIncrementDecrementOp())
    read_later(operand, operation.getOpcode() == clang::UO_LNot ? Unused : use);
  else if (const VarDecl *variable = followed_variable(operand))
    flow(node_of(*variable), use);
  else
    read_later(operand, Updated);
}

void AccessAnalysis::read_binary(const clang::BinaryOperator &operation, Node use) {
  const Expr *left = operation.getLHS();
  const Expr *right = operation.getRHS();
  if (!operation.isAssignmentOp()) {
    const Node inner = operation.getType()->isPointerType() ? use : Unused;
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

void AccessAnalysis::read_call(const clang::CallExpr &call, Node use) {
  const FunctionDecl *callee = call.getDirectCallee();
  const FunctionDecl *definition = callee ? callee->getDefinition() : nullptr;
  if (definition) {
    const Function &called = function_of(*definition);
    current_->callees.push_back(definition);
    flow(current_->node, called.node);
    flow(called.result, use);
  } else if (!callee) {
    read_later(call.getCallee(), Escapes);
  } else if (callee->getName().starts_with("__kb_channel_")) {
    if (const auto *size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(call.getArg(0));
        size && !size->isArgumentType())
      read_channel(*size->getArgumentExpr(), callee->getName().ends_with("read") ? Read : Written);
    return;
  }

  const bool is_built_in =
      callee && !definition && (callee->isImplicit() || !locator_.visit(callee->getLocation()));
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
      inner = built_in_use(*callee, i);
    }
    // Clang checks some built-in functions by hand, and leaves their arguments as lvalues.
    if (const VarDecl *variable = followed_variable(argument))
      flow(node_of(*variable), inner);
    else
      read_later(argument, inner);
  }
}

void AccessAnalysis::read_channel(const Expr &channel, Node use) {
  const Expr *base = channel.IgnoreParenImpCasts();
  while (const auto *element = dyn_cast<clang::ArraySubscriptExpr>(base))
    base = element->getBase()->IgnoreParenImpCasts();
  const VarDecl *variable = variable_named(base);
  if (variable && variable->hasLocalStorage()) {
    flow(node_of(*variable), use);
  } else if (variable) {
    current_->channels.emplace_back(variable, use);
    has_channels_ = true;
  }
}

void AccessAnalysis::list_channels(const FunctionDecl &function, ir::Kernel &kernel) {
  std::map<std::string, Facts> uses;
  std::set<const FunctionDecl *> seen{&function};
  for (llvm::SmallVector<const FunctionDecl *> pending{&function}; !pending.empty();) {
    const Function &next = functions_.at(pending.pop_back_val());
    for (const auto &[channel, use] : next.channels)
      uses[channel->getName().str()] |= nodes_[use].facts;
    for (const FunctionDecl *callee : next.callees)
      if (seen.insert(callee).second)
        pending.push_back(callee);
  }
  for (const auto &[name, facts] : uses) {
    if (facts & Read)
      kernel.channels_read.push_back(name);
    if (facts & Written)
      kernel.channels_written.push_back(name);
  }
}

void AccessAnalysis::apply(const FunctionDecl &function, ir::Kernel &kernel) {
  const Node node = function_of(function).node;
  while (!unread_functions_.empty()) {
    const FunctionDecl *next = unread_functions_.back();
    unread_functions_.pop_back();
    read_function(*next);
  }
  const Facts overall = nodes_[node].facts;
  kernel.uses_fp64 |= (overall & UsesDouble) != 0;
  if (has_channels_)
    list_channels(function, kernel);

  for (unsigned i = 0; i < function.getNumParams(); ++i) {
    ir::Parameter &parameter = kernel.parameters[i];
    parameter.access = parameter.declared_access;
    const bool is_const_buffer = parameter.kind == ir::ParameterKind::Global &&
                                 parameter.declared_access == ir::Access::Read;
    const Facts facts = nodes_[variables_.lookup(function.getParamDecl(i))].facts;
    if (is_const_buffer && (facts & Written || (facts & Escapes && overall & DropsConst)))
      parameter.access = ir::Access::ReadWrite;
    else if (parameter.declared_access == ir::Access::ReadWrite && !(facts & Escapes))
      parameter.access = facts == Unused ? ir::Access::Read : static_cast<ir::Access>(facts);
  }
}

} // namespace kernelbind::frontend
