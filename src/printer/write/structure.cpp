// Each block is put inside the code of its immediate dominator, or after it if several ways lead
// there. A jump that neither falls through nor is a `break`, `continue` or `return` is left to
// jumps.cpp.
#include "printer/write/statement.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <unordered_map>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// Clang allows 256 levels of brackets, and flags and expressions take some.
constexpr unsigned deepest = 80;
/// From here on, an early `return` or `continue` is written out, so that what follows is not
/// nested.
constexpr unsigned shallow = 8;

/// A place to jump to: twice a block's number for its start, and one more for the end of its loop's
/// body.
using Place = int;
constexpr Place end_of_kernel = -1, nowhere = -2;

class Structurer {
public:
  Structurer(Function &kernel, Body &body)
      : body_(body), tree_(kernel), loops_(tree_), order_(&kernel) {}

  std::optional<Statements> run() {
    if (containsIrreducibleCFG<const BasicBlock *>(order_, loops_))
      return std::nullopt;
    place_blocks();
    Statements statements;
    add_code(*order_.begin(), end_of_kernel, statements, false);
    if (is_too_deep_ || !replace_jumps_by_flags(statements, loop_depths_, body_))
      return std::nullopt;
    return statements;
  }

private:
  using Blocks = SmallVector<const BasicBlock *, 2>;
  struct Node {
    Place start = 0;
    std::size_t size = 1;   ///< How many blocks it dominates.
    bool is_inside = false; ///< Its code stands in the one edge that leads to it.
    Blocks after_code, after_loop;
    int interval = 0;
    std::string pragma;
  };
  struct OpenLoop {
    Place end_of_body, after;
  };

  const BlockCode &code(const BasicBlock *block) const { return body_.blocks.find(block)->second; }
  bool only_returns(const BasicBlock *block) const {
    return code(block).statements.empty() && code(block).edges.empty();
  }

  void place_blocks() {
    for (const BasicBlock *block : order_) {
      const auto start = static_cast<Place>(2 * nodes_.size());
      nodes_[block].start = start;
      if (const Loop *loop = loops_.getLoopFor(block); loop && code(block).interval)
        nodes_[loop->getHeader()].interval = code(block).interval;
      for (const Edge &edge : code(block).edges)
        if (!code(block).unrolling.empty() && tree_.dominates(edge.target, block))
          nodes_[edge.target].pragma = code(block).unrolling;
    }
    for (const BasicBlock *block : reverse(drop_begin(order_)))
      nodes_[parent_of(block)].size += nodes_[block].size;
    DenseMap<const Loop *, const BasicBlock *> main_exits;
    for (const BasicBlock *block : drop_begin(order_)) {
      if (only_returns(block))
        continue;
      const BasicBlock *parent = parent_of(block);
      const Loop *left = nullptr;
      for (const Loop *loop = loops_.getLoopFor(parent); loop && !loop->contains(block);
           loop = loop->getParentLoop())
        left = loop;
      nodes_[block].is_inside = all_of(predecessors(block), [&](const BasicBlock *from) {
        return from == parent || tree_.dominates(block, from);
      });
      if (!nodes_[block].is_inside)
        (left ? nodes_[left->getHeader()].after_loop : nodes_[parent].after_code).push_back(block);
      else if (const BasicBlock *best = main_exits.lookup(left);
               left && (!best || rank(block, *left) > rank(best, *left)))
        main_exits[left] = block;
    }
    // The other exits do their work before their `break`.
    for (const auto &[loop, exit] : main_exits)
      if (Blocks &after = nodes_[loop->getHeader()].after_loop;
          after.empty() || nodes_[exit].size > 1) {
        nodes_[exit].is_inside = false;
        after.insert(partition_point(after,
                                     [&, start = nodes_[exit].start](const BasicBlock *each) {
                                       return nodes_[each].start < start;
                                     }),
                     exit);
      }
  }

  const BasicBlock *parent_of(const BasicBlock *block) const {
    return tree_.getNode(block)->getIDom()->getBlock();
  }

  std::pair<std::size_t, bool> rank(const BasicBlock *exit, const Loop &loop) {
    return {nodes_[exit].size, parent_of(exit) == loop.getHeader()};
  }

  /// Adds a block and all that it dominates. Control goes on at `follow`.
  void add_code(const BasicBlock *block, Place follow, Statements &out, bool is_loop_open) {
    is_too_deep_ |= ++depth_ > deepest;
    for (Blocks later; block && !is_too_deep_; is_loop_open = false) {
      const Node &node = nodes_[block];
      const bool opens_loop = !is_loop_open && loops_.isLoopHeader(block);
      for (const BasicBlock *each : reverse(opens_loop ? node.after_loop : node.after_code)) {
        later.push_back(each);
        loop_depths_[nodes_[each].start] = open_.size();
      }
      const Place next = later.empty() ? follow : nodes_[later.back()].start;
      if (opens_loop) {
        add_loop(block, next, out);
        block = nullptr;
      } else {
        append_range(out, code(block).statements);
        block = add_branch(block, next, out);
      }
      if (!block && !later.empty()) {
        block = later.pop_back_val();
        out.push_back({.kind = Statement::Label, .number = nodes_[block].start});
      }
    }
    --depth_;
  }

  void add_loop(const BasicBlock *header, Place after, Statements &out) {
    const Place end = nodes_[header].start + 1;
    open_.push_back({end, after});
    loop_depths_[end] = open_.size();
    Statements body;
    add_code(header, end, body, true);
    body.push_back({.kind = Statement::Label, .number = end});
    open_.pop_back();
    out.push_back({.kind = Statement::Loop,
                   .number = nodes_[header].interval,
                   .pragma = nodes_[header].pragma});
    out.back().arms.push_back({"", std::move(body)});
  }

  Place place_of(const BasicBlock *from, const Edge &edge) {
    if (only_returns(edge.target))
      return end_of_kernel;
    return nodes_[edge.target].start + (tree_.dominates(edge.target, from) ? 1 : 0);
  }

  bool goes_inside(const BasicBlock *from, const Edge &edge) {
    return nodes_[edge.target].is_inside && place_of(from, edge) == nodes_[edge.target].start;
  }

  void add_jump(Place place, Place follow, Statements &out) const {
    if (place == follow)
      return;
    if (!open_.empty() && place == open_.back().after)
      out.push_back({Statement::Break});
    else if (!open_.empty() && place == open_.back().end_of_body)
      out.push_back({Statement::Continue});
    else
      out.push_back(
          {.kind = place == end_of_kernel ? Statement::Return : Statement::Jump, .number = place});
  }

  /// Returns the block whose code must come next, if any.
  const BasicBlock *add_edge(const BasicBlock *from, const Edge &edge, Place follow,
                             Statements &out) {
    append_range(out, edge.copies);
    if (goes_inside(from, edge))
      return edge.target;
    add_jump(place_of(from, edge), follow, out);
    return nullptr;
  }

  Arm arm_of(const BasicBlock *from, const Edge &edge, Place follow) {
    Arm arm{edge.condition, {}, edge.negation};
    if (const BasicBlock *next = add_edge(from, edge, follow, arm.body))
      add_code(next, follow, arm.body, false);
    return arm;
  }

  const BasicBlock *add_branch(const BasicBlock *block, Place follow, Statements &out) {
    const std::vector<Edge> &edges = code(block).edges;
    if (edges.empty()) {
      add_jump(end_of_kernel, follow, out);
      return nullptr;
    }
    if (edges.size() == 1)
      return add_edge(block, edges.front(), follow, out);
    Statement branch{.kind = Statement::If, .location = code(block).branch};
    if (edges.size() == 2) {
      const auto weight = [&](const Edge &edge) {
        return goes_inside(block, edge) ? 2 * nodes_[edge.target].size
                                        : std::size_t{place_of(block, edge) == follow};
      };
      const bool is_swapped = weight(edges[1]) < weight(edges[0]);
      const bool has_word =
          follow == end_of_kernel || (!open_.empty() && follow == open_.back().end_of_body);
      branch.arms.push_back(
          arm_of(block, edges[is_swapped], depth_ > shallow && has_word ? nowhere : follow));
      if (const Statements &first = branch.arms[0].body;
          !first.empty() && is_contained({Statement::Break, Statement::Continue, Statement::Return},
                                         first.back().kind)) {
        out.push_back(std::move(branch));
        return add_edge(block, edges[!is_swapped], follow, out);
      }
      branch.arms.push_back(arm_of(block, edges[!is_swapped], follow));
      if (is_swapped ? !branch.arms[1].body.empty() : branch.arms[0].body.empty())
        std::swap(branch.arms[0], branch.arms[1]);
    } else {
      for (const Edge &edge : edges)
        branch.arms.push_back(arm_of(block, edge, follow));
    }
    branch.arms.back().condition.clear();
    if (branch.arms.back().body.empty())
      branch.arms.pop_back();
    out.push_back(std::move(branch));
    return nullptr;
  }

  Body &body_;
  DominatorTree tree_;
  LoopInfo loops_;
  ReversePostOrderTraversal<const Function *> order_;
  std::unordered_map<const BasicBlock *, Node> nodes_;
  LoopDepths loop_depths_;
  std::vector<OpenLoop> open_;
  unsigned depth_ = 0;
  bool is_too_deep_ = false;
};

} // namespace

std::optional<Statements> structured(Function &kernel, Body &body) {
  return Structurer(kernel, body).run();
}

Statements with_gotos(const Function &kernel, const Body &body) {
  DenseMap<const BasicBlock *, int> numbers;
  const auto number_of = [&](const BasicBlock *block) {
    return numbers.try_emplace(block, numbers.size()).first->second;
  };
  Statements out;
  for (const BasicBlock *block : ReversePostOrderTraversal<const Function *>(&kernel)) {
    const BlockCode &code = body.blocks.find(block)->second;
    if (!block->isEntryBlock())
      out.push_back({.kind = Statement::Label, .number = number_of(block)});
    append_range(out, code.statements);
    for (const Edge &edge : code.edges) {
      Statements jump = edge.copies;
      jump.push_back({.kind = Statement::Jump, .number = number_of(edge.target)});
      if (&edge == &code.edges.back())
        append_range(out, jump);
      else
        out.push_back(
            {.kind = Statement::If, .location = code.branch, .arms = {{edge.condition, jump}}});
    }
    if (code.edges.empty())
      out.push_back({Statement::Return});
  }
  return out;
}

} // namespace kernelbind::printer
