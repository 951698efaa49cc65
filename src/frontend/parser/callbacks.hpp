// The callbacks that follow Clang's preprocessor. Clang is built without exceptions, so no callback
// here or elsewhere may throw, and each is noexcept.
#pragma once

#include "frontend/parser/locator.hpp"
#include "os/limits.hpp"

namespace clang {
class CompilerInstance;
class Preprocessor;
} // namespace clang

namespace kernelbind::frontend {

/// Where callbacks report.
struct Reporter {
  Messages &messages;
  const Locator &locator;
  os::Worker &worker;

  /// Ends the parse by giving up its thread. Clang offers no way: after a fatal error it still
  /// expands macros and parses to the end of the file.
  [[noreturn]] void stop(clang::SourceLocation location, std::string_view reason,
                         Severity severity = Severity::Error) const {
    messages.add(severity, locator.place(location), reason);
    worker.abandon();
  }
};

/// Fills `trace` and `locator` as the preprocessor runs, and enforces the limits on includes.
void record_trace(clang::Preprocessor &preprocessor, FileSet &files, Trace &trace, Locator &locator,
                  const Reporter &reporter);

/// Enforces the limits on tokens, macros, nesting and memory. Clang allows one callback for tokens,
/// so this one also calls declare_built_in() and an AssemblyRewriter.
void enforce_limits(clang::CompilerInstance &compiler, const Reporter &reporter);

} // namespace kernelbind::frontend
