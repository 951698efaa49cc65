#include "frontend/access/flow_graph.hpp"

#include "frontend/access/facts.hpp"
#include "frontend/access/pointers.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>

namespace kernelbind::frontend {
namespace {

using clang::FunctionDecl;
using clang::VarDecl;

/// Assembly whose operands are numbers can reach memory only if one of them may be an address.
bool may_write_through_escaped(unsigned facts) {
  return facts & DropsConst || (facts & HasAssembly && facts & (ExposesAddress | CallsOutside));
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
