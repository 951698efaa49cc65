// Which function of OpenCL C a declaration stands for.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>
#include <vector>

namespace kernelbind::printer {

/// As an attribute, this says that a declaration outside any namespace is OpenCL C's own.
inline constexpr const char *opencl_attribute = "kb-opencl";

struct BuiltIn {
  /// What LLVM's types leave out.
  struct Operand {
    bool is_unsigned = false;
    std::string pointee; ///< As OpenCL C spells it, with `const` and `volatile`.
  };

  std::string name;
  std::vector<Operand> parameters; ///< An intrinsic's further arguments are hints.
  bool is_result_unsigned = false;
  bool is_pure = false; ///< The same arguments give a work-item the same result.
};

/// For a function of `kb_opencl` or of the C library, or an intrinsic.
std::optional<BuiltIn> built_in(const llvm::Function &function);

/// Declares a pure built-in, all of whose operands have one type.
llvm::FunctionCallee declare_built_in(llvm::Module &module, llvm::StringRef name, llvm::Type *type,
                                      unsigned operands, bool is_unsigned);

} // namespace kernelbind::printer
