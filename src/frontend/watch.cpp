#include "frontend/watch.hpp"

#include "frontend/clang_versions.hpp"
#include "frontend/file_system.hpp"
#include "source/limits.hpp"

#include <clang/Lex/Preprocessor.h>
#include <fmt/format.h>

namespace kernelbind::frontend {

using clang::SourceLocation;
using clang::SourceRange;
using clang::Token;
using llvm::StringRef;

source::Visit *Locator::visit(SourceLocation location) const {
  if (!sources_ || location.isInvalid())
    return nullptr;
  const auto entry = visits_.find(sources_->getFileID(sources_->getExpansionLoc(location)));
  return entry == visits_.end() ? nullptr : &job_.trace.visits[entry->second];
}

source::Place Locator::place(SourceLocation location) const {
  const source::Visit *found = visit(location);
  if (!found)
    return {};
  return {found->file, sources_->getFileOffset(sources_->getExpansionLoc(location))};
}

ir::Location Locator::cite(SourceLocation location) const {
  const source::Visit *found = visit(location);
  if (!found)
    return {};
  return {job_.flattened.names.at(found->file), sources_->getExpansionLineNumber(location)};
}

namespace {

namespace limits = source::limits;

class TraceRecorder : public clang::PPCallbacks {
public:
  TraceRecorder(Job &job, Locator &locator, clang::Preprocessor &preprocessor)
      : job_(job), trace_(job.trace), locator_(locator), preprocessor_(preprocessor),
        sources_(preprocessor.getSourceManager()) {
    for (const StringRef flag : job.flags.for_driver)
      if (flag.starts_with("-D"))
        job.macros.emplace(flag.slice(2, flag.find_first_of("=(")));
  }

  void InclusionDirective(SourceLocation hash, const Token &, StringRef name, bool is_angled,
                          clang::CharSourceRange, clang::OptionalFileEntryRef entry, StringRef,
                          StringRef, const clang::Module *, KB_INCLUSION_TAIL) override {
    fix_directive_macros();
    const source::File *file = entry ? file_with_id(job_, entry->getUniqueID()) : nullptr;
    if (!file)
      return;
    if (!file->problem.empty())
      stop(hash, fmt::format("cannot include '{}': {}", name.str(), file->problem));
    if (depth_ >= limits::include_depth)
      stop(hash, fmt::format("includes are nested deeper than the limit of {}; if '{}' includes "
                             "itself, give it an include guard",
                             limits::include_depth, name.str()));
    if (trace_.visits.size() >= limits::inclusions)
      stop(hash,
           fmt::format("files are included more than the limit of {} times", limits::inclusions));

    source::Visit *includer = locator_.visit(hash);
    pending_ = includer ? &includer->includes[sources_.getFileOffset(hash)]
                        : &*trace_.roots.emplace(trace_.roots.end() - 1);
    *pending_ = {{name.str(), is_angled}, entry->getName().str(), std::nullopt};
  }

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID, SourceLocation) override {
    if (reason == LexedFileChangeReason::ExitFile) {
      --depth_;
      return;
    }
    ++depth_;
    const auto entry = sources_.getFileEntryRefForID(id);
    const source::File *file = entry ? file_with_id(job_, entry->getUniqueID()) : nullptr;
    if (!file)
      return;
    if (id == sources_.getMainFileID())
      pending_ = &trace_.roots.emplace_back(source::Visit::Include{{}, job_.request.path, {}});
    pending_->visit = trace_.visits.size();
    locator_.add_visit(id, trace_.visits.size());
    trace_.visits.emplace_back().file = file;
    has_computed_include_ |= std::ranges::any_of(file->outline.directives, [](const auto &line) {
      return line.kind == source::Directive::Include && !source::header_name(line.operand);
    });
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (source::Visit *visit = locator_.visit(range.getBegin()))
      visit->skipped.push_back(
          {sources_.getFileOffset(range.getBegin()), sources_.getFileOffset(range.getEnd())});
  }

  void MacroDefined(const Token &name, const clang::MacroDirective *) override {
    if (const source::Place place = locator_.place(name.getLocation()); place.file) {
      trace_.definitions[place.file].insert(place.offset);
      job_.macros.emplace(name.getIdentifierInfo()->getName());
    }
  }

  void MacroUndefined(const Token &name, const clang::MacroDefinition &,
                      const clang::MacroDirective *) override {
    if (locator_.visit(name.getLocation()))
      job_.macros.erase(name.getIdentifierInfo()->getName().str());
  }

  void MacroExpands(const Token &name, const clang::MacroDefinition &definition, SourceRange,
                    const clang::MacroArgs *) override {
    if (definition.getMacroInfo()->isBuiltinMacro())
      return;
    if (preprocessor_.isParsingIfOrElifDirective() ||
        (has_computed_include_ && is_in_include(name.getLocation())))
      directive_macros_.insert(name.getIdentifierInfo()->getName());
  }

  void Defined(const Token &name, const clang::MacroDefinition &, SourceRange) override {
    directive_macros_.insert(name.getIdentifierInfo()->getName());
  }

  void HasInclude(SourceLocation location, StringRef, bool, clang::OptionalFileEntryRef,
                  clang::SrcMgr::CharacteristicKind) override {
    asked_through_macro_ |= location.isMacroID();
  }

  void If(SourceLocation location, SourceRange, ConditionValueKind value) override {
    if (std::exchange(asked_through_macro_, false))
      if (source::Visit *visit = locator_.visit(location)) {
        visit->conditions[sources_.getFileOffset(location)] = value == CVK_True;
        fix_directive_macros();
      }
    directive_macros_.clear();
  }

  void Elif(SourceLocation location, SourceRange range, ConditionValueKind value,
            SourceLocation) override {
    If(location, range, value);
  }

private:
  bool is_in_include(SourceLocation location) const {
    const source::Place place = locator_.place(location);
    const source::Directive *directive =
        place.file ? place.file->outline.directive_at(place.offset) : nullptr;
    return directive && directive->kind == source::Directive::Include;
  }

  void fix_directive_macros() {
    for (const StringRef macro : std::exchange(directive_macros_, {}))
      trace_.fixed_macros.emplace(macro);
  }

  [[noreturn]] void stop(SourceLocation location, const std::string &reason) {
    job_.messages.add(source::Severity::Error, locator_.place(location), reason);
    job_.worker.abandon();
  }

  Job &job_;
  source::Trace &trace_;
  Locator &locator_;
  clang::Preprocessor &preprocessor_;
  const clang::SourceManager &sources_;
  /// The include whose file is entered next.
  source::Visit::Include *pending_ = nullptr;
  /// The macros that the current condition or #include has used.
  std::set<StringRef> directive_macros_;
  std::size_t depth_ = 0;
  bool has_computed_include_ = false;
  bool asked_through_macro_ = false;
};

} // namespace

void record_trace(Job &job, Locator &locator, clang::Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<TraceRecorder>(job, locator, preprocessor));
}

} // namespace kernelbind::frontend
