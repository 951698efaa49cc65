// The tokens of every branch of a program, from Clang's raw lexer, and what each macro may become.
#pragma once

#include <clang/Basic/IdentifierTable.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <functional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
}

namespace kernelbind::frontend {

using Name = const clang::IdentifierInfo *;

/// The name that is written at a place, or that of the macro which the place came from.
Name name_at(clang::SourceLocation location, const clang::ASTContext &context);

/// What holds for some definition of a macro, or of a macro that it names.
enum MacroTrait : unsigned {
  IsMacro = 1,
  Conditional = 2, ///< A branch defines it or undefines it.
  Reserved = 4,    ///< It has a name that is kept for the device's own macros.
  IsCode = 8,      ///< It is more than a constant, an arithmetic type or a qualifier.
  Varies = 16,     ///< One macro is both Conditional and IsCode.
  Pastes = 32,
  Ambiguous = 64,   ///< It may take an address, or stand for several arguments.
  Unbalanced = 128, ///< Its brackets do not match.
  Declares = 256    ///< It has a brace or a semicolon.
};

struct RawToken {
  Name name = nullptr; ///< Of an identifier or a keyword.
  /// The innermost branch around it that may be on or off, or 0.
  unsigned branch = 0;
  /// The brackets that are open around it.
  unsigned depth = 0;
  clang::tok::TokenKind kind = clang::tok::unknown;
  /// A conditional that ends just before it, or one branch of it, is not made of whole statements.
  bool follows_split = false;

  /// `asm` is a keyword to some drivers and a name to others, so it counts as both.
  bool may_start_assembly() const {
    return kind == clang::tok::kw_asm || (name && name->isStr("asm"));
  }
};

struct AllTokens {
  /// Without directives and `#if 0`, and with a last token of kind `eof`.
  std::vector<RawToken> tokens;
  llvm::DenseMap<Name, unsigned> traits;
  /// The names in all macros' definitions, but for parameters.
  llvm::DenseSet<Name> named_by_macros;
  /// False if the branches do not agree on where functions end, or the text could not be followed.
  bool is_regular = true;
  /// Whether a branch may be on or off, or a macro pastes. If not, every device sees the same code.
  bool may_vary = false;
};

/// Empties each line that has only an attribute for the pipelining or memory banks of an FPGA. Such
/// a line changes no access, so the conditional around it need not either.
std::string without_fpga_hints(llvm::StringRef text);

/// `text` has its includes in place, and `macros` holds the directives that come ahead of it.
/// `is_function` knows the built-in functions too.
AllTokens lex_all_branches(const std::string &text, const std::string &macros,
                           clang::ASTContext &context,
                           const std::function<bool(Name)> &is_function);

} // namespace kernelbind::frontend
