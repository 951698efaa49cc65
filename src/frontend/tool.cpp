// The ClangTool, and the order of the stages that follow its parse.
#include "frontend/diagnostics.hpp"
#include "frontend/file_system.hpp"
#include "frontend/kernels.hpp"
#include "frontend/sema.hpp"
#include "source/limits.hpp"
#include "source/refusal.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/format.h>

namespace kernelbind::frontend {
namespace {

namespace tooling = clang::tooling;

/// The one command, for Clang's compiler proper: its driver would search the disk for toolchains.
class Command : public tooling::CompilationDatabase {
public:
  explicit Command(const Job &job) : job_(job) {}

  std::vector<tooling::CompileCommand> getCompileCommands(llvm::StringRef file) const override {
    const source::Flags &flags = job_.flags;
    const bool is_32_bit = job_.request.dialect == ir::Dialect::Ti;
    const auto standard = std::ranges::find_if(
        flags.for_driver, [](llvm::StringRef flag) { return flag.starts_with("-cl-std=CLC++"); });
    const bool is_cpp = standard != flags.for_driver.end();
    const std::string folder(StandIns::folder);
    std::vector<std::string> words{
        "kernelbind", "-cc1", "-fsyntax-only", "-x", is_cpp ? "clcpp" : "cl", "-triple",
        is_32_bit ? "spir" : "spir64",
        is_cpp ? *standard
               : fmt::format("-cl-std=CL{}.{}", flags.language_version / 100,
                             flags.language_version / 10 % 10),
        "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc", "-resource-dir", folder,
        "-include", std::string(StandIns::prelude),
        // Where a file asks for a vendor's extensions, its portable branch is the one to read.
        ("-cl-ext=-cl_amd_media_ops,-cl_amd_media_ops2,-cl_intel_subgroups,"
         "-cl_intel_subgroups_short,-cl_intel_device_side_avc_motion_estimation"),
        "-disable-pragma-debug-crash", "-fbracket-depth",
        std::to_string(2 * source::limits::bracket_depth),
        // With carets, Clang prints a count of errors by itself.
        "-fno-caret-diagnostics",
        // Drivers take these, and newer versions of Clang do not.
        "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-unknown-attributes"};
    if (!flags.chooses_warnings)
      words.emplace_back("-w");
    for (const std::string &path : flags.search_path.quoted)
      words.insert(words.end(), {"-iquote", path});
    for (const std::string &path : flags.search_path.angled)
      words.insert(words.end(), {"-I", path});
    words.insert(words.end(), {"-isystem", folder});
    for (const std::string &path : flags.preincludes)
      words.insert(words.end(), {"-include", path});
    words.insert(words.end(), flags.for_parser.begin(), flags.for_parser.end());
    const std::string &path = job_.request.path;
    words.push_back(path.starts_with('-') ? "./" + path : path);
    return {{folder, file, std::move(words), ""}};
  }

private:
  const Job &job_;
};

struct Stages {
  Job &job;
  Locator locator{job};
  Diagnostics diagnostics{job, locator};
  bool has_finished = false;
};

class Importer : public clang::ASTConsumer {
public:
  explicit Importer(Stages &stages) : stages_(stages) {}

  void HandleTranslationUnit(clang::ASTContext &context) override {
    Job &job = stages_.job;
    stages_.diagnostics.current_function = nullptr;
    if (job.messages.errors() > 0)
      return;
    try {
      job.flattened = source::flatten(job.files, job.trace, job.stand_ins.driver_headers());
    } catch (const source::Refusal &refusal) {
      return job.messages.add(source::Severity::Error, {}, refusal.what());
    }
    import_kernels(job, stages_.locator, context, stages_.diagnostics.incomplete_functions);
    stages_.has_finished = true;
  }

private:
  Stages &stages_;
};

class Action : public clang::ASTFrontendAction {
public:
  explicit Action(Stages &stages) : stages_(stages) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    Job &job = stages_.job;
    compiler.getFrontendOpts().SkipFunctionBodies = job.request.signatures_only;
    stages_.locator.attach(compiler.getSourceManager());
    stages_.diagnostics.current_function = [&compiler] {
      return compiler.hasSema() ? function_being_parsed(compiler.getSema()) : nullptr;
    };
    record_trace(job, stages_.locator, compiler.getPreprocessor());
    enforce_limits(
        job, stages_.locator, compiler.getPreprocessor(),
        {[&compiler] { return compiler.getASTContext().getASTAllocatedMemory(); },
         [&compiler](clang::IdentifierInfo &name) { declare_built_in(compiler.getSema(), name); }});
    return std::make_unique<Importer>(stages_);
  }

private:
  Stages &stages_;
};

class ActionFactory : public tooling::FrontendActionFactory {
public:
  explicit ActionFactory(Stages &stages) : stages_(stages) {}
  std::unique_ptr<clang::FrontendAction> create() override {
    return std::make_unique<Action>(stages_);
  }

private:
  Stages &stages_;
};

} // namespace

void run_clang(Job &job) {
  Stages stages{job};
  const Command command(job);
  tooling::ClangTool tool(command, {job.request.path},
                          std::make_shared<clang::PCHContainerOperations>(), make_file_system(job));
  tool.clearArgumentsAdjusters();
  tool.setDiagnosticConsumer(&stages.diagnostics);
  tool.setPrintErrorMessage(false);
  ActionFactory factory(stages);
  tool.run(&factory);
  if (!stages.has_finished && job.messages.errors() == 0)
    throw source::Refusal("Clang could not be started with these flags");
}

} // namespace kernelbind::frontend
