#include "frontend/outliner/parse/unit.hpp"

#include "frontend/compat/clang_versions.hpp"
#include "frontend/outliner/parse/flags.hpp"

#include <clang/Basic/TargetInfo.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace kernelbind::outliner {
namespace {

using UnitUser = llvm::function_ref<void(Unit &)>;

class DirectiveRecorder : public clang::PPCallbacks {
public:
  explicit DirectiveRecorder(Unit &unit) : unit_(unit) {}

  void InclusionDirective(clang::SourceLocation, const clang::Token &, llvm::StringRef name,
                          bool is_angled, clang::CharSourceRange range,
                          clang::OptionalFileEntryRef file, llvm::StringRef, llvm::StringRef,
                          const clang::Module *, KB_INCLUSION_TAIL) override {
    if (!file)
      return;
    const bool is_computed = range.getBegin().isMacroID();
    unit_.inclusions.push_back(
        {is_computed ? unit_.sources().getExpansionRange(range.getBegin()) : range,
         is_computed,
         is_angled ? "" : name.str(),
         &file->getFileEntry(),
         false,
         {}});
  }

  void FileChanged(clang::SourceLocation place, FileChangeReason reason,
                   clang::SrcMgr::CharacteristicKind, clang::FileID) override {
    const clang::FileID file = unit_.sources().getFileID(place);
    if (reason == EnterFile && !unit_.inclusions.empty() &&
        unit_.inclusions.back().file == unit_.sources().getFileEntryForID(file))
      unit_.inclusions.back().entered = file;
  }

  void MacroDefined(const clang::Token &, const clang::MacroDirective *directive) override {
    if (const clang::MacroInfo *macro = directive->getMacroInfo(); !macro->tokens_empty())
      unit_.macros[macro->tokens().front().getLocation()] = macro;
  }

private:
  Unit &unit_;
};

/// Lambdas' classes do not keep where their capture defaults are.
void record_capture_defaults(Unit &unit) {
  clang::Token none;
  none.startToken();
  unit.compiler.getPreprocessor().setTokenWatcher(
      [&unit, first = none, second = none](const clang::Token &third) mutable {
        namespace tok = clang::tok;
        if (first.is(tok::l_square) && second.isOneOf(tok::equal, tok::amp) &&
            third.isOneOf(tok::comma, tok::r_square))
          unit.capture_defaults[first.getLocation()] = {
              second.getLocation(),
              third.is(tok::comma) ? third.getLocation() : clang::SourceLocation()};
        first = std::exchange(second, third);
      });
}

class DeclarationRecorder : public clang::ASTConsumer {
public:
  DeclarationRecorder(clang::CompilerInstance &compiler, UnitUser use)
      : unit_{compiler}, use_(use) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<DirectiveRecorder>(unit_));
    record_capture_defaults(unit_);
  }

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl *declaration : group)
      add(declaration);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *variable) override { add(variable); }

  void HandleTranslationUnit(clang::ASTContext &) override {
    if (unit_.has_errors())
      return;
    const clang::Preprocessor &preprocessor = unit_.compiler.getPreprocessor();
    llvm::DenseSet<const clang::FileEntry *> once;
    for (Inclusion &inclusion : unit_.inclusions) {
      if (const auto file = unit_.sources().getFileEntryRefForID(inclusion.entered);
          file && preprocessor.getHeaderSearchInfo().getFileInfo(*file).isPragmaOnce)
        once.insert(inclusion.file);
      inclusion.is_once = once.contains(inclusion.file);
    }
    use_(unit_);
  }

private:
  void add(clang::Decl *declaration) {
    if (declaration->isTemplated())
      return;
    if (llvm::isa<clang::FunctionDecl, clang::VarDecl>(declaration))
      unit_.declarations.push_back(llvm::cast<clang::DeclaratorDecl>(declaration));
    else if (const auto *scope = llvm::dyn_cast<clang::DeclContext>(declaration))
      for (clang::Decl *inner : scope->decls())
        add(inner);
  }

  Unit unit_;
  UnitUser use_;
};

/// Clang does this itself only for the devices of CUDA and HIP.
struct HostLayout : clang::TargetInfo {
  static void copy(clang::TargetInfo &device, const clang::TargetInfo &host) {
    (device.*&HostLayout::copyAuxTarget)(&host);
  }
};

class DeviceAction : public clang::ASTFrontendAction {
public:
  explicit DeviceAction(UnitUser use) : use_(use) {}

protected:
  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    if (!compiler.getAuxTarget()) // Clang has said what is wrong with -march.
      return false;
    if (compiler.getAuxTarget()->getPointerWidth(clang::LangAS::Default) != 64) {
      Unit{compiler}.error({}, "SYCL sources need a host with 64-bit pointers");
      return false;
    }
    HostLayout::copy(compiler.getTarget(), *compiler.getAuxTarget());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    return std::make_unique<DeclarationRecorder>(compiler, use_);
  }

private:
  UnitUser use_;
};

/// GCC keeps omp.h and quadmath.h in its own folder, from which Clang's driver finds libstdc++.
void search_gcc_headers_last(clang::HeaderSearchOptions &search) {
  for (const auto &entry : search.UserEntries)
    if (const auto [gcc, library] = llvm::StringRef(entry.Path).split("/../../../../");
        library.contains("include/c++/"))
      return search.AddPath(gcc.str() + "/include", clang::frontend::After, false, true);
}

/// Clang's tooling goes on after an error in the command line, so these are counted apart.
class FlagErrors : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level < clang::DiagnosticsEngine::Error)
      return;
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    llvm::errs() << "error: " << text << '\n';
  }
};

class DeviceActionFactory : public clang::tooling::FrontendActionFactory {
public:
  explicit DeviceActionFactory(UnitUser use) : use_(use) {}

  std::unique_ptr<clang::FrontendAction> create() override {
    return std::make_unique<DeviceAction>(use_);
  }

  bool runInvocation(std::shared_ptr<clang::CompilerInvocation> invocation,
                     clang::FileManager *files,
                     std::shared_ptr<clang::PCHContainerOperations> operations,
                     clang::DiagnosticConsumer *flag_errors) override {
    if (flag_errors->getNumErrors() > 0)
      return false;
    // The driver took the host for the target.
    clang::TargetOptions &target = invocation->getTargetOpts();
    invocation->getFrontendOpts().AuxTargetCPU = std::exchange(target.CPU, {});
    invocation->getFrontendOpts().AuxTargetFeatures = std::exchange(target.FeaturesAsWritten, {});
    target.TuneCPU.clear();
    target.ABI.clear();
    search_gcc_headers_last(invocation->getHeaderSearchOpts());
    return FrontendActionFactory::runInvocation(std::move(invocation), files, std::move(operations),
                                                nullptr);
  }

private:
  UnitUser use_;
};

} // namespace

void Unit::error(clang::SourceLocation place, const std::string &text) const {
  clang::DiagnosticsEngine &engine = compiler.getDiagnostics();
  engine.Report(place, engine.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0")) << text;
}

void Unit::note(clang::SourceLocation place, const std::string &text) const {
  clang::DiagnosticsEngine &engine = compiler.getDiagnostics();
  engine.Report(place, engine.getCustomDiagID(clang::DiagnosticsEngine::Note, "%0")) << text;
}

std::string Unit::line_directive(clang::SourceLocation place) const {
  const clang::PresumedLoc presumed = sources().getPresumedLoc(place);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "#line " << presumed.getLine() << " \"";
  out.write_escaped(presumed.getFilename()) << "\"\n";
  return text;
}

bool parse_for_device(const std::string &path, const std::vector<std::string> &flags,
                      const std::vector<sycl::File> &files, UnitUser use) {
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  const auto overlay =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  overlay->pushOverlay(memory);
  for (const auto &[name, text] : files)
    memory->addFile(name, 0, llvm::MemoryBuffer::getMemBuffer(text));
  const auto manager =
      llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), overlay);
  DeviceActionFactory factory(use);
  FlagErrors flag_errors;
  clang::tooling::ToolInvocation invocation(device_command(path, flags), &factory, manager.get(),
                                            std::make_shared<clang::PCHContainerOperations>());
  invocation.setDiagnosticConsumer(&flag_errors);
  return invocation.run();
}

} // namespace kernelbind::outliner
