#include "frontend/access/flow_graph.hpp"

#include "frontend/access/pointers.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

namespace kernelbind::frontend {
namespace {

using clang::Expr;
using clang::FunctionDecl;
using clang::QualType;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::isa;
using llvm::StringRef;

/// Facts, as bits. The nodes numbered up to Escapes are constants, whose facts equal their numbers,
/// so those values serve as nodes too.
enum : unsigned {
  Unused = 0,
  Read = 1,
  Written = 2,
  Updated = Read | Written,
  Escapes = 4,    ///< It goes where it is not followed.
  DropsConst = 8, ///< Of a function: it may write through a const pointer that has escaped.
  UsesDouble = 16,
  CallsOutside = 32, ///< Of a function: it calls one that only a linked file can define.
  HasAssembly = 64,
  ExposesAddress = 128 ///< Of a function: it makes a number out of a pointer.
};

/// Assembly whose operands are numbers can reach memory only if one of them may be an address.
bool may_write_through_escaped(unsigned facts) {
  return facts & DropsConst || (facts & HasAssembly && facts & (ExposesAddress | CallsOutside));
}

bool is_followed(const VarDecl &variable) {
  const QualType type = variable.getType();
  return variable.hasLocalStorage() && (type->isPointerType() || type->isImageType());
}

const VarDecl *variable_named(const Expr *expression) {
  // IgnoreParens() would also make the choice of a _Generic, which may depend on the device.
  while (const auto *parentheses = dyn_cast<clang::ParenExpr>(expression))
    expression = parentheses->getSubExpr();
  const auto *reference = dyn_cast<clang::DeclRefExpr>(expression);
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

/// What a function of OpenCL C does with the argument at `index`.
unsigned built_in_use(StringRef name, unsigned index) {
  // Whole names only, as a user's function may start as a built-in one does.
  for (const char *suffix : {"_explicit", "_rte", "_rtz", "_rtp", "_rtn"})
    name.consume_back(suffix);
  const auto is_one_of = [stem = name.rtrim("123468")](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, stem);
  };
  if (is_one_of({"prefetch", "printf", "get_image_width", "get_image_height", "get_image_depth",
                 "get_image_dim", "get_image_array_size", "get_image_channel_order",
                 "get_image_channel_data_type", "get_image_num_samples",
                 "get_image_num_mip_levels"}))
    return Unused;
  if (is_one_of({"async_work_group_copy", "async_work_group_strided_copy"}))
    return index == 0 ? Written : Read;
  if (is_one_of({"read_imagef", "read_imageh", "read_imagei", "read_imageui", "write_pipe",
                 "atomic_load", "vload", "vload_half", "vloada_half", "intel_sub_group_block_read",
                 "intel_sub_group_block_read_uc", "intel_sub_group_block_read_us",
                 "intel_sub_group_block_read_ui", "intel_sub_group_block_read_ul"}))
    return Read;
  if (is_one_of({"write_imagef", "write_imageh", "write_imagei", "write_imageui", "read_pipe",
                 "atomic_store", "atomic_init", "vstore", "vstore_half", "vstorea_half", "fract",
                 "frexp", "lgamma_r", "modf", "remquo", "sincos"}))
    return Written;
  return name.starts_with("atom") ? Updated : Escapes;
}

std::string signature_of(const FunctionDecl &function) {
  return function.getName().str() + ' ' + function.getType().getCanonicalType().getAsString();
}

bool is_built_in_name(Name name) { return built_in_use(name->getName(), 0) != Escapes; }

AllTokens all_tokens_of(const ParsedFile &parsed, const Flattened &flattened,
                        const std::string &macros) {
  const auto lex = [&](const std::string &text) {
    return lex_all_branches(text, macros, parsed.context, [&](Name name) {
      return is_built_in_name(name) ||
             parsed.context.getTranslationUnitDecl()->lookup(name).find_first<FunctionDecl>();
    });
  };
  // In most programs the directives alone show that every device sees the same code.
  std::string directives;
  for (const auto &[file, name] : flattened.names)
    for (const Directive &line : file->outline.directives)
      if (line.kind != Directive::Include)
        directives.append(file->text, line.span.begin, line.span.end - line.span.begin) += '\n';
  return parsed.is_complete && !lex(directives).may_vary ? AllTokens() : lex(flattened.text);
}

} // namespace

FlowGraph::FlowGraph(const ParsedFile &parsed, const Flattened &flattened,
                     const std::string &macros)
    : locator_(parsed.locator), context_(parsed.context),
      branches_(all_tokens_of(parsed, flattened, macros), parsed.context, is_built_in_name),
      incomplete_functions_(parsed.incomplete_functions) {
  for (Facts facts = Unused; facts <= Escapes; ++facts)
    nodes_.push_back({facts, {}});
}

FlowGraph::Node FlowGraph::add_node() {
  nodes_.emplace_back();
  return static_cast<Node>(nodes_.size() - 1);
}

FlowGraph::Node FlowGraph::node_of(const VarDecl &variable) {
  Node &node = variables_[&variable];
  return node ? node : node = add_node();
}

FlowGraph::Function &FlowGraph::function_of(const FunctionDecl &definition) {
  const auto [entry, is_new] = functions_.try_emplace(&definition);
  if (is_new) {
    entry->second.node = add_node();
    entry->second.result = add_node();
    unread_functions_.push_back(&definition);
  }
  return entry->second;
}

void FlowGraph::add_facts(Node node, Facts facts) {
  for (llvm::SmallVector<Node, 8> pending{node}; !pending.empty();) {
    NodeState &state = nodes_[pending.pop_back_val()];
    if ((state.facts & facts) != facts)
      pending.append(state.sources);
    state.facts |= facts;
  }
}

void FlowGraph::flow(Node source, Node use) {
  if (use > Escapes)
    nodes_[use].sources.push_back(source);
  add_facts(source, nodes_[use].facts);
}

const FunctionDecl *FlowGraph::definition_of(const FunctionDecl &callee) const {
  // An alias counts as a definition, and another type or branch may choose another overload.
  const FunctionDecl *definition = callee.getDefinition();
  const bool is_certain =
      definition && (definition->doesThisDeclarationHaveABody() || definition->hasSkippedBody()) &&
      !definition->isWeak() &&
      !(definition->hasAttr<clang::OverloadableAttr>() && branches_.has_differences());
  return is_certain ? definition : nullptr;
}

void FlowGraph::read_function(const FunctionDecl &definition) {
  current_ = &function_of(definition);
  varying_ = &branches_.varying_code(definition, !definition.hasSkippedBody() &&
                                                     !incomplete_functions_.contains(&definition));
  mentioned_.clear();
  if (varying_->exists)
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

void FlowGraph::declare(const VarDecl &variable) {
  if (is_double(variable.getType()))
    add_facts(current_->node, UsesDouble);
  const bool follows = is_followed(variable);
  if (varying_->exists)
    read_mentions(variable);
  if (variable.hasAttr<clang::CleanupAttr>()) {
    add_facts(node_of(variable), Escapes);
    add_facts(current_->node, DropsConst);
  }
  read_later(variable.getInit(), follows ? node_of(variable) : Escapes);
}

void FlowGraph::read_mentions(const VarDecl &variable) {
  const Name name = variable.getIdentifier();
  const Node node = node_of(variable);
  if (varying_->is_unbounded || (varying_->uses_macros && branches_.is_named_by_macro(name)))
    return add_facts(node, Escapes);
  const auto entry = varying_->mentions.find(name);
  if (entry == varying_->mentions.end())
    return;
  // Where one declaration hides another, a branch may decide which of them is meant.
  if (const auto [first, is_new] = mentioned_.try_emplace(name, &variable); !is_new) {
    add_facts(node_of(*first->second), Escapes);
    add_facts(node, Escapes);
  }
  if (!is_followed(variable))
    return;
  const Mention &mention = entry->second;
  if (mention.is_other)
    add_facts(node, Escapes);
  if (mention.is_element)
    add_facts(node, has_read_only_elements(variable.getType()) ? Read : Escapes);
  flow(node, node_of_arguments(mention));
}

FlowGraph::Node FlowGraph::node_of_arguments(const Mention &mention) {
  if (const Node known = argument_nodes_.lookup(&mention))
    return known;
  const Node node = argument_nodes_[&mention] = add_node();
  for (const auto &[name, index] : mention.arguments) {
    const auto *callee = context_.getTranslationUnitDecl()->lookup(name).find_first<FunctionDecl>();
    const FunctionDecl *definition = callee ? definition_of(*callee) : nullptr;
    if (definition && !definition->hasAttr<clang::OverloadableAttr>() &&
        index < definition->getNumParams() && is_followed(*definition->getParamDecl(index))) {
      add_facts(function_of(*definition).result, Escapes);
      flow(node, node_of(*definition->getParamDecl(index)));
    } else {
      add_facts(node, branches_.may_declare(name) || (callee && !callee->isImplicit())
                          ? Escapes
                          : built_in_use(name->getName(), index));
    }
  }
  return node;
}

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

void FlowGraph::list_channels(const FunctionDecl &function, ir::Kernel &kernel) {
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

FlowGraph::Facts FlowGraph::facts_of(const FunctionDecl &function) {
  const Node node = function_of(function).node;
  while (!unread_functions_.empty()) {
    const FunctionDecl *next = unread_functions_.back();
    unread_functions_.pop_back();
    read_function(*next);
  }
  return nodes_[node].facts;
}

std::set<std::string> FlowGraph::const_safe(const std::vector<const FunctionDecl *> &functions) {
  const auto writes_to_const = [&](const VarDecl *parameter) {
    return points_to_const(parameter->getType()) &&
           nodes_[variables_.lookup(parameter)].facts & Written;
  };
  std::set<std::string> safe;
  for (const FunctionDecl *function : functions)
    if (definition_of(*function) == function &&
        !(facts_of(*function) & (DropsConst | CallsOutside | HasAssembly)) &&
        llvm::none_of(function->parameters(), writes_to_const))
      safe.insert(signature_of(*function));
  return safe;
}

void FlowGraph::apply(const FunctionDecl &function, ir::Kernel &kernel) {
  const Facts overall = facts_of(function);
  kernel.uses_fp64 |= (overall & UsesDouble) != 0;
  if (has_channels_)
    list_channels(function, kernel);

  for (unsigned i = 0; i < function.getNumParams(); ++i) {
    ir::Parameter &parameter = kernel.parameters[i];
    parameter.access = parameter.declared_access;
    if (!is_followed(*function.getParamDecl(i)))
      continue;
    const bool is_const_buffer = parameter.kind == ir::ParameterKind::Global &&
                                 parameter.declared_access == ir::Access::Read;
    const Facts facts = nodes_[variables_.lookup(function.getParamDecl(i))].facts;
    const bool is_exposed =
        facts & Written || (facts & Escapes && may_write_through_escaped(overall));
    kernel.stores_through_const |= is_const_buffer && facts & Written;
    parameter.awaits_links =
        is_const_buffer && !is_exposed && facts & Escapes && overall & CallsOutside;
    if ((is_const_buffer && is_exposed) || parameter.awaits_links)
      parameter.access = ir::Access::ReadWrite;
    else if (parameter.declared_access == ir::Access::ReadWrite && !(facts & Escapes))
      parameter.access = facts == Unused ? ir::Access::Read : static_cast<ir::Access>(facts);
  }
}

} // namespace kernelbind::frontend
