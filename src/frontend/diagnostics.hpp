#pragma once

#include "frontend/watch.hpp"

#include <clang/Basic/Diagnostic.h>

#include <functional>
#include <set>

namespace clang {
class Decl;
}

namespace kernelbind::frontend {

/// Turns Clang's diagnostics into the job's messages, with advice.
class Diagnostics : public clang::DiagnosticConsumer {
public:
  Diagnostics(Job &job, const Locator &locator) : job_(job), locator_(locator) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  /// Gives the function whose body is being parsed, or null.
  std::function<const clang::Decl *()> current_function;
  /// Functions with code that only a vendor's compiler takes. Their trees have gaps.
  std::set<const clang::Decl *> incomplete_functions;

private:
  bool is_vendor_code(const clang::Diagnostic &diagnostic) const;
  void report(source::Severity severity, const clang::Diagnostic &diagnostic);
  void advise(const clang::Diagnostic &diagnostic, bool is_in_body);
  void advise_once(const std::string &advice);

  Job &job_;
  const Locator &locator_;
  std::set<std::string> given_advice_;
  unsigned warnings_ = 0;
  bool hides_notes_ = false;
  bool is_silent_ = false;
};

} // namespace kernelbind::frontend
