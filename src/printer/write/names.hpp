// Names that mean nothing yet in OpenCL C.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <string>

namespace kernelbind::printer {

bool is_word_of_opencl(llvm::StringRef name);

/// The letters and digits of a name from the IR, without what LLVM and mangling added.
std::string plain_name(llvm::StringRef name);

class Names {
public:
  void take(llvm::StringRef name) { taken_.insert(name); }
  /// Like `wish`, and not given before.
  std::string fresh(llvm::StringRef wish);

private:
  llvm::StringSet<> taken_;
  llvm::StringMap<unsigned> counts_;
};

} // namespace kernelbind::printer
