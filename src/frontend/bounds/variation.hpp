// Which functions a device's own macros may change, so that the syntax tree does not stand for
// them.
//
// A conditional is open if it tests a name that the user never defines, or one that is kept for
// devices. What is defined under it may vary, and so may all that names something that may vary.
// For a binary that was built by another command, so may all that a -D could set.
// Run-time options play no part: a launch that has macros of its own is not checked.
#pragma once

#include "frontend/bounds/influences.hpp"
#include "frontend/flatten/flatten.hpp"

#include <llvm/ADT/DenseMap.h>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace kernelbind::frontend {

class Variation {
public:
  /// All that file scope has under one name.
  struct Declared {
    Causes inside = 0;  ///< What may change its tokens or their meaning.
    Causes around = 0;  ///< What may remove it.
    Causes pinned = ~0; ///< The names among its parameters, which the interface check holds fixed.
    unsigned count = 0;
  };

  Variation(const Flattened &flattened, const std::string &source, const Flags &flags,
            bool has_other_builds, clang::ASTContext &context);

  /// As `kernel` calls it.
  bool may_vary(const clang::FunctionDecl &function, const clang::FunctionDecl &kernel) const;

private:
  const Declared *find(const clang::FunctionDecl &function) const;

  clang::ASTContext &context_;
  llvm::DenseMap<const clang::IdentifierInfo *, Declared> declared_;
  bool does_any_vary_ = false;
  bool do_all_vary_ = false;
};

} // namespace kernelbind::frontend
