// What kernels do with their buffers, images and channels, through all the functions they call.
#pragma once

#include "frontend/watch.hpp"
#include "source/branches.hpp"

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
  AccessAnalysis(const Locator &locator, const source::OffBranches &branches,
                 const std::set<const clang::Decl *> &incomplete_functions);

  /// Refines the kernel's access modes, and fills in its channels and its use of `double`.
  void apply(const clang::FunctionDecl &function, ir::Kernel &kernel);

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

  void read_function(const clang::FunctionDecl &definition);
  source::Doubt doubt_about(const clang::FunctionDecl &definition) const;
  void declare(const clang::VarDecl &variable);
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
  const source::OffBranches &branches_;
  const std::set<const clang::Decl *> &incomplete_functions_;
  std::vector<NodeState> nodes_;
  llvm::DenseMap<const clang::VarDecl *, Node> variables_;
  std::map<const clang::FunctionDecl *, Function> functions_;
  std::vector<const clang::FunctionDecl *> unread_functions_;
  std::vector<std::pair<const clang::Stmt *, Node>> unread_;
  Function *current_ = nullptr;
  source::Doubt doubt_;
  bool has_channels_ = false;
};

} // namespace kernelbind::frontend
