// What kernels do with their buffers, images and channels, through all the functions they call.
#pragma once

#include "frontend/branches.hpp"
#include "frontend/watch.hpp"

#include <set>
#include <vector>

namespace clang {
class CallExpr;
class CastExpr;
class Decl;
class Expr;
class FunctionDecl;
class Stmt;
class VarDecl;
class BinaryOperator;
class UnaryOperator;
} // namespace clang

namespace kernelbind::frontend {

/// A graph with a node for each pointer variable, function and returned value. A node holds facts,
/// such as "is written through", and passes them to the nodes whose values flow into it. The order
/// of statements is ignored, which can only add facts.
class AccessAnalysis {
public:
  AccessAnalysis(const Job &job, const Locator &locator, clang::ASTContext &context,
                 const std::set<const clang::Decl *> &incomplete_functions);

  /// Refines the kernel's access modes, and fills in its channels and its use of `double`.
  void apply(const clang::FunctionDecl &function, ir::Kernel &kernel);

  /// After the last kernel, says what the program needs of linked files, or offers as one.
  void describe_linkage(ir::Program &program);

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
  /// What the statements that the tree does not settle do with a variable.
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
  const Unsettled *unsettled_ = nullptr;
  /// The current function's variables that unsettled statements name.
  llvm::DenseMap<Name, const clang::VarDecl *> mentioned_;
  llvm::DenseMap<const Mention *, Node> argument_nodes_;
  std::set<std::string> outside_functions_;
  bool has_channels_ = false;
};

} // namespace kernelbind::frontend
