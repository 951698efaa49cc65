// Reads every branch of a program as tokens, and follows a device's macros through conditionals,
// macros and declarations. variation.hpp gives the rules.
#pragma once

#include "frontend/input/flags.hpp"

#include <llvm/ADT/StringRef.h>

namespace clang {
class ASTContext;
class IdentifierInfo;
} // namespace clang

namespace kernelbind::frontend {

/// A set of bits. The first is for anything, and others each for a name that stands for `float` on
/// one device and for `double` or `half` on another.
using Causes = std::uint64_t;

struct Influences {
  /// A piece of file scope, up to a semicolon or the end of a function.
  struct Declaration {
    /// Those outside of brackets.
    std::vector<const clang::IdentifierInfo *> names;
    Causes inside = 0, around = 0, pinned = 0;
  };

  std::vector<Declaration> declarations;
  bool does_any_vary = false;
  /// A macro may declare other things on another device, or the brackets could not be followed.
  bool do_all_vary = false;
};

Influences find_influences(const std::string &source, const Flags &flags, bool has_other_builds,
                           clang::ASTContext &context);

/// Whether `text` starts as the macros do whose values describe a device.
bool is_device_value(llvm::StringRef text);

} // namespace kernelbind::frontend
