// Runs Clang on one kernel file.
#pragma once

#include "frontend/advice/advice.hpp"
#include "frontend/dialects/adapter.hpp"
#include "frontend/parser/locator.hpp"
#include "os/limits.hpp"

namespace clang {
class ASTContext;
class Decl;
class DiagnosticConsumer;
} // namespace clang

namespace kernelbind::frontend {

struct ParseOptions {
  const std::string &path; ///< It must open in the FileSet.
  const Flags &flags;
  AdviceContext advice;
  bool skips_bodies = false;
  /// If not null, it gets Clang's errors, which then do not fail the parse.
  clang::DiagnosticConsumer *diagnostics = nullptr;
};

/// A file that was parsed without an error.
struct ParsedFile {
  clang::ASTContext &context;
  const Trace &trace;
  const Locator &locator;
  /// Functions with code that only a vendor's compiler takes. Their trees have gaps.
  const std::set<const clang::Decl *> &incomplete_functions;
  /// No body was passed over, and no function is incomplete.
  bool is_complete;
};

using ProgramReader = llvm::function_ref<std::optional<ir::Program>(const ParsedFile &)>;

/// Returns what `read` makes of the syntax tree, which lives only for that call, and throws what it
/// throws. After an error it does not call `read`. Past a limit it abandons `worker`, and so does
/// not return. In both cases the reason is in `messages`.
///
/// A file with errors is parsed again with the vendor's types that it asks for, and then with the
/// macros of each vendor that it tests for, until one parse has none.
std::optional<ir::Program> run_clang(const ParseOptions &options, FileSet &files,
                                     DialectAdapter &adapter, Messages &messages,
                                     os::Worker &worker, ProgramReader read);

} // namespace kernelbind::frontend
