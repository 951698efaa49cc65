// What more than one analysis must know of OpenCL C's built-in functions.
#pragma once

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace kernelbind::frontend {

/// Whether a math function writes a second result through its last argument.
inline bool has_second_result(llvm::StringRef name) {
  return llvm::is_contained<llvm::StringRef>(
      {"fract", "frexp", "lgamma_r", "modf", "remquo", "sincos"}, name);
}

} // namespace kernelbind::frontend
