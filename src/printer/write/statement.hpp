// Statements of OpenCL C: how blocks become loops and branches, and how those become text.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Function.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace kernelbind::printer {

struct Statement;
using Statements = std::vector<Statement>;

struct Arm {
  std::string condition; ///< Empty for `else`, and for a loop with no test.
  Statements body;
  std::string negation = {};
};

struct Statement {
  enum Kind { Plain, If, Loop, Break, Continue, Return, Jump, Label };
  Kind kind = Plain;
  std::string variable = {}; ///< What a plain statement assigns, if that is a variable.
  std::string text = {};     ///< A plain statement's expression, or a loop's step.
  /// Only where a message may need it.
  const llvm::DILocation *location = nullptr;
  std::vector<Arm> arms = {}; ///< A loop has one.
  int number = 0;             ///< Of a jump's label, or a loop's interval of pipelining.
  std::string pragma = {};    ///< Of a loop.
};

/// A way out of a block. The last one is taken if no other's condition holds.
struct Edge {
  const llvm::BasicBlock *target;
  std::string condition = {}, negation = {};
  Statements copies = {}; ///< They give the target's phis their values.
};

struct BlockCode {
  Statements statements;
  std::vector<Edge> edges;
  const llvm::DILocation *branch = nullptr;
  int interval = 0;      ///< Not zero if it asks that its loop be pipelined.
  std::string unrolling; ///< The pragma of the loop whose start it jumps back to.
};

struct Body {
  llvm::DenseMap<const llvm::BasicBlock *, BlockCode> blocks;
  llvm::StringMap<std::string> types; ///< Of the variables: all that stands before the name.
};

/// Fails for a loop with several entries, and for code that would nest deeper than compilers allow.
/// It may add variables.
std::optional<Statements> structured(llvm::Function &kernel, Body &body);
Statements with_gotos(const llvm::Function &kernel, const Body &body);

/// How many loops are around each label.
using LoopDepths = std::map<int, std::size_t>;
/// Removes the labels too. Fails if too many flags would be in use at once.
bool replace_jumps_by_flags(Statements &statements, const LoopDepths &loop_depths, Body &body);

/// The identifiers of an expression, and its numbers.
llvm::SmallVector<llvm::StringRef> words_of(llvm::StringRef text);

struct SourceLine {
  std::string file;
  unsigned line = 0;
};

/// Each variable is declared in the innermost block that has all its uses. `line_of` gives the
/// `#line` directives.
std::string text_of(Statements statements, const llvm::StringMap<std::string> &types,
                    llvm::function_ref<SourceLine(const llvm::DILocation *)> line_of);
std::string line_directive(const SourceLine &line);
std::string string_literal(llvm::StringRef bytes);

} // namespace kernelbind::printer
