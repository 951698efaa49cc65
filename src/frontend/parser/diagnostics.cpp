#include "frontend/parser/diagnostics.hpp"

#include "frontend/advice/hidden_kernels.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>

namespace kernelbind::frontend {
namespace {

namespace diag = clang::diag;
using Level = clang::DiagnosticsEngine::Level;
using llvm::StringRef;

std::string text_of(const clang::Diagnostic &diagnostic) {
  llvm::SmallString<128> text;
  diagnostic.FormatDiagnostic(text);
  return with_written_names(std::string(text));
}

std::string first_quoted(const clang::Diagnostic &diagnostic) {
  return StringRef(text_of(diagnostic)).split('\'').second.split('\'').first.str();
}

/// The name that the diagnostic says nothing declares, if that is what it says.
std::string undeclared_name(const clang::Diagnostic &diagnostic) {
  switch (diagnostic.getID()) {
  case diag::err_undeclared_var_use:
  case diag::err_undeclared_var_use_suggest:
  case diag::err_unknown_typename:
  case diag::err_unknown_typename_suggest:
    return first_quoted(diagnostic);
  default:
    return {};
  }
}

bool is_call(const clang::Diagnostic &diagnostic, StringRef name) {
  StringRef text = diagnostic.getSourceManager().getCharacterData(diagnostic.getLocation());
  return text.consume_front(name) && text.ltrim().starts_with("(");
}

/// As `v.sg` is, on a vector of 32 elements.
bool names_high_lane(const clang::Diagnostic &diagnostic) {
  if (diagnostic.getID() != diag::err_ext_vector_component_name_illegal ||
      diagnostic.getNumRanges() == 0)
    return false;
  const StringRef rest =
      diagnostic.getSourceManager().getCharacterData(diagnostic.getRange(0).getBegin());
  return llvm::Regex("^s[0-9a-v]+$", llvm::Regex::IgnoreCase).match(rest.take_while(llvm::isAlnum));
}

bool is_wide_vector_function(StringRef name) {
  return llvm::Regex("^(as_|convert_|vload|vstore)[a-z_]*32").match(name);
}

bool crosses_address_spaces(unsigned id) {
  return id == diag::err_typecheck_incompatible_address_space ||
         id == diag::err_typecheck_incompatible_nested_address_space ||
         id == diag::err_typecheck_op_on_nonoverlapping_address_space_pointers;
}

bool is_about_encoding(const clang::Diagnostic &diagnostic) {
  const unsigned id = diagnostic.getID();
  return id == diag::err_invalid_utf8 || id == diag::warn_bad_string_encoding ||
         id == diag::warn_bad_character_encoding ||
         (id == diag::err_pp_file_not_found && !llvm::json::isUTF8(diagnostic.getArgStdStr(0)));
}

/// The errors that an unknown name in a declaration leads to. Their ids differ between versions.
bool is_syntax_error(const clang::Diagnostic &diagnostic) {
  const std::string text = text_of(diagnostic);
  return text.starts_with("expected ") || text.starts_with("type specifier missing") ||
         text.find("was not declared") != std::string::npos;
}

} // namespace

bool Diagnostics::is_vendor_code(const clang::Diagnostic &diagnostic) const {
  const std::string name = undeclared_name(diagnostic);
  if (adapter_.has_wide_vectors() && (names_high_lane(diagnostic) || is_wide_vector_function(name)))
    return true;
  const bool calls_c = adapter_.rules().calls_c;
  if (name.empty())
    return calls_c && crosses_address_spaces(diagnostic.getID());
  return is_vendor_name(name) || (calls_c && is_call(diagnostic, name));
}

void Diagnostics::HandleDiagnostic(Level level, const clang::Diagnostic &diagnostic) noexcept {
  if (is_silent_)
    return;
  if (level == Level::Note) {
    if (!hides_notes_ && locator_.visit(diagnostic.getLocation()))
      report(Severity::Note, diagnostic);
    return;
  }
  if (level < Level::Error) {
    hides_notes_ = ++warnings_ > limits::warnings || errors > limits::errors;
    if (!hides_notes_)
      report(Severity::Warning, diagnostic);
    return;
  }

  const clang::Decl *function = current_function ? current_function() : nullptr;
  hides_notes_ = function && is_vendor_code(diagnostic);
  if (hides_notes_)
    incomplete_functions.insert(function);
  else
    add_error(diagnostic, function != nullptr);
}

void Diagnostics::add_error(const clang::Diagnostic &diagnostic, bool is_in_body) {
  if (std::string name = undeclared_name(diagnostic); !name.empty())
    undeclared_names.insert(std::move(name));
  if (++errors <= limits::errors) {
    report(Severity::Error, diagnostic);
    return advise(diagnostic, is_in_body);
  }
  hides_notes_ = true;
  // Stopping gives up the thread, and with it any parse that a vendor's macros or types may mend.
  if (errors == limits::counted_errors ||
      (errors == limits::errors + 1 && !adapter_.may_need_vendor()))
    reporter_.stop({}, further_errors, Severity::Note);
}

void Diagnostics::report(Severity severity, const clang::Diagnostic &diagnostic) {
  const clang::SourceLocation location = diagnostic.getLocation();
  if (!location.isMacroID())
    return messages_.add(severity, locator_.place(location), text_of(diagnostic));

  const clang::SourceManager &sources = diagnostic.getSourceManager();
  const Place use = locator_.place(sources.getFileLoc(location));
  const Place spelling = locator_.place(sources.getSpellingLoc(location));
  messages_.add(severity, use, text_of(diagnostic));
  if (spelling.file && (spelling.file != use.file || spelling.offset != use.offset))
    messages_.add(Severity::Note, spelling, "expanded from this macro");
}

void Diagnostics::advise(const clang::Diagnostic &diagnostic, bool is_in_body) {
  const Place place = locator_.place(diagnostic.getLocation());
  std::string cause = messages_.errors() == 1 ? advise_on_host_code(main_file_) : "";
  if (cause.empty() && is_about_encoding(diagnostic))
    cause = "this line has bytes of another encoding, such as Latin-1; save the file as UTF-8";
  if (cause.empty())
    cause = advise_on_text(place, context_);
  if (!cause.empty()) {
    advise_once(cause);
    is_silent_ = true; // The other errors have the same cause.
    return;
  }
  const unsigned id = diagnostic.getID();
  const bool has_suggestion =
      id == diag::err_undeclared_var_use_suggest || id == diag::err_unknown_typename_suggest;
  if (const std::string name = undeclared_name(diagnostic); !name.empty()) {
    const std::string branch = advise_on_hidden_macro(name, trace_, context_);
    advise_once(branch.empty() ? advise_on_name(name, has_suggestion, context_) : branch);
  } else if (id == diag::err_pp_file_not_found) {
    advise_once(advise_on_header(first_quoted(diagnostic), context_));
  } else if (!is_in_body && diagnostic.getLocation().isFileID() && is_syntax_error(diagnostic)) {
    advise_once(advise_on_syntax(place, context_));
  }
  // --signatures-only cannot hide the preprocessor's errors.
  const bool is_preprocessors = id >= diag::DIAG_START_LEX && id < diag::DIAG_START_PARSE;
  if (is_in_body && !is_preprocessors && context_.takes_signatures_only)
    advise_once("if the driver accepts this function, --signatures-only passes over its body");
}

void Diagnostics::advise_once(const std::string &advice) {
  if (!advice.empty() && given_advice_.insert(advice).second)
    messages_.add(Severity::Note, {}, advice);
}

} // namespace kernelbind::frontend
