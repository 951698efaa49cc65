// What the user is told of Clang's diagnostics.
#pragma once

#include "frontend/advice/advice.hpp"
#include "frontend/dialects/adapter.hpp"
#include "frontend/parser/callbacks.hpp"

#include <clang/Basic/Diagnostic.h>

#include <functional>
#include <set>

namespace clang {
class Decl;
}

namespace kernelbind::frontend {

constexpr std::string_view further_errors = "further errors are not shown";

/// Turns Clang's diagnostics into messages, with advice. An error in code that only a vendor's
/// compiler takes is not reported: its function is marked incomplete.
class Diagnostics : public clang::DiagnosticConsumer {
public:
  Diagnostics(const Reporter &reporter, const File &main_file, const DialectAdapter &adapter,
              const Trace &trace, const AdviceContext &context)
      : reporter_(reporter), main_file_(main_file), adapter_(adapter), trace_(trace),
        context_(context) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) noexcept override;

  /// Gives the function whose body is being parsed, or null.
  std::function<const clang::Decl *()> current_function;
  /// Functions with code that only a vendor's compiler takes. Their trees have gaps.
  std::set<const clang::Decl *> incomplete_functions;
  /// The errors, with those that were not shown, and the names that they say nothing declares.
  unsigned errors = 0;
  std::set<std::string> undeclared_names;

private:
  void add_error(const clang::Diagnostic &diagnostic, bool is_in_body);
  bool is_vendor_code(const clang::Diagnostic &diagnostic) const;
  void report(Severity severity, const clang::Diagnostic &diagnostic);
  void advise(const clang::Diagnostic &diagnostic, bool is_in_body);
  void advise_once(const std::string &advice);

  const Reporter &reporter_;
  Messages &messages_ = reporter_.messages;
  const Locator &locator_ = reporter_.locator;
  const File &main_file_;
  const DialectAdapter &adapter_;
  const Trace &trace_;
  const AdviceContext &context_;
  std::set<std::string> given_advice_;
  unsigned warnings_ = 0;
  bool hides_notes_ = false;
  bool is_silent_ = false;
};

} // namespace kernelbind::frontend
