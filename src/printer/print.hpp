// Prints the kernels of an LLVM module as OpenCL C 1.2.
//
// The module is for spir64 and need not be optimised. Line tables give locations, and the names of
// values, where Clang was told to keep them, give the names of variables.
//
// A function with no body in namespace `kb_opencl`, `template <class R, class... A> R NAME(A...)`,
// is the built-in NAME. A variable in address space 3 is a local variable of the kernel. What
// cannot be printed faithfully is a Problem; nothing is thrown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace kernelbind::printer {

struct Parameter {
  /// Printed as it is, so it must be unique in the kernel and not a word of OpenCL C.
  std::string name;
  /// All that stands before the name: "uint", "global const float *", "read_only image2d_t". The
  /// printer converts between this and the argument's type, which must be as large. If it is empty,
  /// it is made from the argument's type and uses, with a struct of bytes for a `byval` argument.
  std::string type;
};

struct Kernel {
  /// Returns void. Pointer arguments are in address spaces 1 to 3, or `byval`. It may be replaced.
  llvm::Function *function = nullptr;
  std::string name;
  std::vector<Parameter> parameters; ///< One for each argument.
  std::string attributes;            ///< Printed before `kernel`.
  bool drop_unused_parameters = false;
};

struct Options {
  /// Code from a file whose path starts with one of these is a library's. Its `#line` and its
  /// problems name the user's line that called it. Paths are those of the line tables.
  std::vector<std::string> library_folders;
  /// Names that the caller's own declarations take, and so the printer's must not.
  std::vector<std::string> taken_names;
  /// The source is C++ for OpenCL, so a function with no body and no namespace is a built-in too.
  bool is_opencl = false;
};

struct Frame {
  std::string function; ///< Demangled.
  std::string file;     ///< Empty if there is no line table.
  unsigned line = 0;
  unsigned column = 0;
};

struct Problem {
  std::string message;
  std::vector<Frame> calls; ///< The place of the problem first, and the kernel last.
  Frame place;              ///< The first of `calls` that is not a library's.
};

struct PrintedKernel {
  /// The pragmas, types, constants and functions that it needs. Kernels may share some.
  std::vector<std::string> declarations = {};
  /// Empty if there are problems.
  std::string text = {};
  std::vector<unsigned> parameters = {}; ///< The indexes of those that were kept.
  bool needs_double = false;
  bool needs_64_bit_atomics = false;
  /// It may reach global memory through an address that it did not get as a pointer parameter.
  bool loads_pointers = false;
  std::vector<Problem> problems;
};

/// Gives one result for each kernel, in order. The module is good for nothing afterwards.
std::vector<PrintedKernel> print(llvm::Module &module, const std::vector<Kernel> &kernels,
                                 const Options &options = {});

/// The source of a program that has these kernels, all from one call of print().
std::string program_text(const std::vector<const PrintedKernel *> &kernels);

/// Whether the name may be a keyword, type, function or macro of OpenCL C, or one of the printer's.
bool is_reserved(std::string_view name);

} // namespace kernelbind::printer
