// What the flow graph can know, and the declarations that it knows it of.
#pragma once

#include <clang/AST/Expr.h>

#include <string>

namespace kernelbind::frontend {

/// Facts, as bits. The nodes numbered up to Escapes are constants, whose facts equal their numbers,
/// so those values serve as nodes too.
enum : unsigned {
  Unused = 0,
  Read = 1,
  Written = 2,
  Updated = Read | Written,
  Escapes = 4,    ///< It goes where it is not followed.
  DropsConst = 8, ///< Of a function: it may write through a const pointer that has escaped.
  UsesDouble = 16,
  CallsOutside = 32, ///< Of a function: it calls one that only a linked file can define.
  HasAssembly = 64,
  ExposesAddress = 128 ///< Of a function: it makes a number out of a pointer.
};

/// Whether the graph follows the variable: a pointer or an image, local to a function.
bool is_followed(const clang::VarDecl &variable);

/// The variable that the expression consists of, or null.
const clang::VarDecl *variable_named(const clang::Expr *expression);
const clang::VarDecl *followed_variable(const clang::Expr *expression);

/// Vectors and arrays of `double` count.
bool is_double(clang::QualType type);

/// What a function of OpenCL C does with the argument at `index`.
unsigned built_in_use(llvm::StringRef name, unsigned index);

/// Equal for a function's declarations in different files.
std::string signature_of(const clang::FunctionDecl &function);

} // namespace kernelbind::frontend
