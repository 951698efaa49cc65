// Names in OpenCL C, which traces, errors and --bank show. They do not depend on lines or folders.
#pragma once

#include "frontend/outliner/parse/declarations.hpp"

#include <map>
#include <set>

namespace kernelbind::outliner {

/// The kernel's name type, or else its function object or the function around its lambda, with
/// their template arguments: `Stream_copy_float`.
std::string kernel_label(const KernelUse &kernel);

/// Hands out names that OpenCL C allows, each once.
class Names {
public:
  /// `ending` follows a word of OpenCL C.
  explicit Names(const char *ending) : ending_(ending) {}

  /// A second `a` is `a_2`.
  std::string claim(llvm::StringRef wanted);

private:
  const char *ending_;
  std::set<std::string> taken_;
  std::map<std::string, unsigned> counts_;
};

} // namespace kernelbind::outliner
