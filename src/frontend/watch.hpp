// Follows the preprocessor: records the job's trace, and stops a parse that passes a limit.
#pragma once

#include "frontend/job.hpp"

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>

#include <functional>

namespace clang {
class IdentifierInfo;
class Preprocessor;
class SourceManager;
} // namespace clang

namespace kernelbind::frontend {

/// Finds the user's text for Clang's locations. One within a macro stands for where it was used.
class Locator {
public:
  explicit Locator(Job &job) : job_(job) {}

  void attach(const clang::SourceManager &sources) { sources_ = &sources; }
  void add_visit(clang::FileID file, std::size_t index) { visits_[file] = index; }

  /// Null outside of the user's files.
  source::Visit *visit(clang::SourceLocation location) const;
  source::Place place(clang::SourceLocation location) const;
  /// Only once the source has been flattened.
  ir::Location cite(clang::SourceLocation location) const;

private:
  Job &job_;
  const clang::SourceManager *sources_ = nullptr;
  llvm::DenseMap<clang::FileID, std::size_t> visits_;
};

void record_trace(Job &job, Locator &locator, clang::Preprocessor &preprocessor);

struct ParserHooks {
  /// The memory that the syntax tree takes.
  std::function<std::size_t()> tree_bytes;
  /// Told of each name that a `(` follows, before the parser looks it up. Clang has room for only
  /// one watcher of tokens.
  std::function<void(clang::IdentifierInfo &)> before_call;
};

void enforce_limits(Job &job, const Locator &locator, clang::Preprocessor &preprocessor,
                    ParserHooks hooks);

} // namespace kernelbind::frontend
