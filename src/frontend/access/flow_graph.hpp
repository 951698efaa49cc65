// Follows pointers through the functions of OpenCL C.
#pragma once

#include "frontend/access/branches.hpp"
#include "frontend/parser/tool.hpp"

#include <clang/AST/Expr.h>

#include <set>
#include <vector>

namespace kernelbind::frontend {

/// A graph with a node for each pointer variable, function and returned value. A node holds facts,
/// such as "is written through", and passes them to the nodes whose values flow into it. The order
/// of statements is ignored, which can only add facts.
class FlowGraph {
public:
  FlowGraph(const ParsedFile &parsed, const Flattened &flattened, const std::string &macros);

  /// Refines the kernel's access modes, and fills in its channels and its use of `double`.
  void apply(const clang::FunctionDecl &function, ir::Kernel &kernel);

  /// The signatures of the functions that the kernels so far call, and the file does not define.
  const std::set<std::string> &outside_functions() const { return outside_functions_; }
  /// The signatures of those functions that never write to what is const.
  std::set<std::string> const_safe(const std::vector<const clang::FunctionDecl *> &functions);

  /// Whether a device's macros or options may give other code than was parsed.
  bool code_may_differ() const { return branches_.has_differences(); }

private:
  using Node = unsigned;
  using Facts = unsigned;
  struct NodeState {
    Facts facts = 0;
    llvm::SmallVector<Node, 2> sources;
  };
  struct Function {
    Node node = 0;
    Node result = 0;
    std::vector<const clang::FunctionDecl *> callees;
    std::vector<std::pair<const clang::VarDecl *, Node>> channels;
  };

  Node add_node();
  Node node_of(const clang::VarDecl &variable);
  Function &function_of(const clang::FunctionDecl &definition);
  void add_facts(Node node, Facts facts);
  /// The value of `source` is used as `use` is.
  void flow(Node source, Node use);

  /// Reads the function and all that it calls.
  Facts facts_of(const clang::FunctionDecl &function);
  void read_function(const clang::FunctionDecl &definition);
  void declare(const clang::VarDecl &variable);
  /// What the varying statements do with a variable.
  void read_mentions(const clang::VarDecl &variable);
  Node node_of_arguments(const Mention &mention);
  /// Null unless a call of `callee` runs this body on every device, as far as the tree can tell.
  const clang::FunctionDecl *definition_of(const clang::FunctionDecl &callee) const;
  /// `use` is what happens to the memory that the expression points to, or to the expression
  /// itself if it is an lvalue.
  void read(const clang::Stmt &statement, Node use);
  void read_later(const clang::Stmt *statement, Node use);
  void read_cast(const clang::CastExpr &cast, Node use);
  void read_unary(const clang::UnaryOperator &operation, Node use);
  void read_binary(const clang::BinaryOperator &operation, Node use);
  void read_call(const clang::CallExpr &call, Node use);
  void read_channel(const clang::Expr &channel, Node use);
  void list_channels(const clang::FunctionDecl &function, ir::Kernel &kernel);

  const Locator &locator_;
  const clang::ASTContext &context_;
  Branches branches_;
  const std::set<const clang::Decl *> &incomplete_functions_;
  std::vector<NodeState> nodes_;
  llvm::DenseMap<const clang::VarDecl *, Node> variables_;
  std::map<const clang::FunctionDecl *, Function> functions_;
  std::vector<const clang::FunctionDecl *> unread_functions_;
  std::vector<std::pair<const clang::Stmt *, Node>> unread_;
  Function *current_ = nullptr;
  const VaryingCode *varying_ = nullptr;
  /// The current function's variables that varying statements name.
  llvm::DenseMap<Name, const clang::VarDecl *> mentioned_;
  llvm::DenseMap<const Mention *, Node> argument_nodes_;
  std::set<std::string> outside_functions_;
  bool has_channels_ = false;
};

} // namespace kernelbind::frontend
