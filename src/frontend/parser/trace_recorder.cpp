#include "frontend/compat/clang_versions.hpp"
#include "frontend/parser/callbacks.hpp"

#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

using clang::SourceLocation;
using clang::SourceRange;
using llvm::StringRef;

class TraceRecorder : public clang::PPCallbacks {
public:
  TraceRecorder(clang::Preprocessor &preprocessor, FileSet &files, Trace &trace, Locator &locator,
                const Reporter &reporter)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), files_(files),
        trace_(trace), locator_(locator), reporter_(reporter) {}

  void InclusionDirective(SourceLocation hash, const clang::Token &, StringRef name, bool is_angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef entry, StringRef,
                          StringRef, const clang::Module *, KB_INCLUSION_TAIL) noexcept override {
    fix_directive_macros();
    const File *file = entry ? files_.open(entry->getName().str()) : nullptr;
    if (!file)
      return;
    if (!file->problem.empty())
      reporter_.stop(hash, fmt::format("cannot include '{}': {}", name.str(), file->problem));
    if (depth_ >= limits::include_depth)
      reporter_.stop(
          hash, fmt::format("includes are nested deeper than the limit of {}; if '{}' includes "
                            "itself, give it an include guard",
                            limits::include_depth, name.str()));
    if (trace_.visits.size() >= limits::inclusions)
      reporter_.stop(hash, fmt::format("files are included more than the limit of {} times",
                                       limits::inclusions));

    Visit *includer = locator_.visit(hash);
    pending_ = includer ? &includer->includes[sources_.getFileOffset(hash)]
                        : &*trace_.roots.emplace(trace_.roots.end() - 1);
    *pending_ = {{name.str(), is_angled}, entry->getName().str(), std::nullopt};
  }

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        SourceLocation) noexcept override {
    if (reason == LexedFileChangeReason::ExitFile) {
      --depth_;
      return;
    }
    ++depth_;
    const auto entry = sources_.getFileEntryRefForID(id);
    const File *file = entry ? files_.open(entry->getName().str()) : nullptr;
    if (!file)
      return;
    if (id == sources_.getMainFileID())
      pending_ = &trace_.roots.emplace_back(Visit::Include{{}, file->path, {}});
    pending_->visit = trace_.visits.size();
    trace_.visits.emplace_back().file = file;
    locator_.add_visit(id, trace_.visits.back());
    has_computed_include_ |= std::ranges::any_of(file->outline.directives, [](const auto &line) {
      return line.kind == Directive::Include && !line.header();
    });
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation) noexcept override {
    if (Visit *visit = locator_.visit(range.getBegin()))
      visit->skipped.push_back(
          {sources_.getFileOffset(range.getBegin()), sources_.getFileOffset(range.getEnd())});
  }

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *) noexcept override {
    if (const Place place = locator_.place(name.getLocation()); place.file) {
      trace_.definitions[place.file].insert(place.offset);
      trace_.final_macros.emplace(name.getIdentifierInfo()->getName());
    }
  }

  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) noexcept override {
    if (locator_.visit(name.getLocation()))
      trace_.final_macros.erase(name.getIdentifierInfo()->getName().str());
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition, SourceRange,
                    const clang::MacroArgs *) noexcept override {
    if (definition.getMacroInfo()->isBuiltinMacro())
      return;
    if (preprocessor_.isParsingIfOrElifDirective() ||
        (has_computed_include_ && is_in_include(name.getLocation())))
      directive_macros_.insert(name.getIdentifierInfo()->getName());
  }

  void Defined(const clang::Token &name, const clang::MacroDefinition &,
               SourceRange) noexcept override {
    directive_macros_.insert(name.getIdentifierInfo()->getName());
  }

  void HasInclude(SourceLocation location, StringRef, bool, clang::OptionalFileEntryRef,
                  clang::SrcMgr::CharacteristicKind) noexcept override {
    asked_through_macro_ |= location.isMacroID();
  }

  void If(SourceLocation location, SourceRange, ConditionValueKind value) noexcept override {
    if (std::exchange(asked_through_macro_, false))
      if (Visit *visit = locator_.visit(location)) {
        visit->conditions[sources_.getFileOffset(location)] = value == CVK_True;
        fix_directive_macros();
      }
    directive_macros_.clear();
  }

  void Elif(SourceLocation location, SourceRange range, ConditionValueKind value,
            SourceLocation) noexcept override {
    If(location, range, value);
  }

private:
  bool is_in_include(SourceLocation location) const {
    const Place place = locator_.place(location);
    const Directive *directive =
        place.file ? place.file->outline.directive_at(place.offset) : nullptr;
    return directive && directive->kind == Directive::Include;
  }

  /// These macros have chosen a file, so they may not change at run time.
  void fix_directive_macros() {
    for (const StringRef macro : std::exchange(directive_macros_, {}))
      trace_.fixed_macros.emplace(macro);
  }

  clang::Preprocessor &preprocessor_;
  const clang::SourceManager &sources_;
  FileSet &files_;
  Trace &trace_;
  Locator &locator_;
  const Reporter &reporter_;
  /// The include whose file is entered next.
  Visit::Include *pending_ = nullptr;
  /// The macros that the current condition or #include has used.
  std::set<StringRef> directive_macros_;
  std::size_t depth_ = 0;
  bool has_computed_include_ = false;
  bool asked_through_macro_ = false;
};

} // namespace

void record_trace(clang::Preprocessor &preprocessor, FileSet &files, Trace &trace, Locator &locator,
                  const Reporter &reporter) {
  preprocessor.addPPCallbacks(
      std::make_unique<TraceRecorder>(preprocessor, files, trace, locator, reporter));
}

} // namespace kernelbind::frontend
