// One parse of a SYCL source, for the device.
#pragma once

#include "sycl/outline.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/MacroInfo.h>

#include <map>

namespace kernelbind::outliner {

/// An #include that the preprocessor met, whether or not it read the file again.
struct Inclusion {
  clang::CharSourceRange name; ///< As it is written: with its quotes, or as a macro.
  bool is_computed = false;
  std::string quoted_name; ///< Empty for angle brackets.
  const clang::FileEntry *file = nullptr;
  bool is_once = false; ///< The file has `#pragma once`.
  clang::FileID entered;
};

/// The `=` or `&` that starts a capture list, and the comma after it, if there is one.
struct CaptureDefault {
  clang::SourceLocation token, comma;
};

/// The tree, and what it does not keep of the text.
struct Unit {
  clang::CompilerInstance &compiler;
  /// The functions and variables outside functions, with the instantiations of templates.
  std::vector<clang::DeclaratorDecl *> declarations = {};
  std::vector<Inclusion> inclusions = {};
  /// By the first token of each body.
  std::map<clang::SourceLocation, const clang::MacroInfo *> macros = {};
  /// By the bracket before each.
  std::map<clang::SourceLocation, CaptureDefault> capture_defaults = {};

  clang::ASTContext &context() const { return compiler.getASTContext(); }
  clang::SourceManager &sources() const { return compiler.getSourceManager(); }
  bool has_errors() const { return compiler.getDiagnostics().hasErrorOccurred(); }
  void error(clang::SourceLocation place, const std::string &text) const;
  void note(clang::SourceLocation place, const std::string &text) const;
  /// A #line directive, with its line break, that gives the next line the user's name for `place`.
  std::string line_directive(clang::SourceLocation place) const;
};

/// Parses `path` with those of the host compiler's `flags` that change what a source means, and
/// calls `use` unless there are errors. `files`, by their paths, are read in place of the disk's.
/// Errors go to standard error. Returns whether there was none, in `use` either.
bool parse_for_device(const std::string &path, const std::vector<std::string> &flags,
                      const std::vector<sycl::File> &files, llvm::function_ref<void(Unit &)> use);

} // namespace kernelbind::outliner
