#pragma once

#include <clang/Basic/SourceLocation.h>

#include <string>

namespace kernelbind::frontend {

/// Thrown for a declaration that has no exact form on the host. import_kernels() turns it into a
/// message, and no code of Clang's lies between the two.
struct Unsupported {
  clang::SourceLocation location; ///< Of the cause, if that is not the parameter itself.
  std::string reason;
};

} // namespace kernelbind::frontend
