#include "frontend/parser/tool.hpp"

#include "frontend/parser/diagnostics.hpp"
#include "frontend/parser/sema.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/Tooling.h>
#include <fmt/ranges.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace kernelbind::frontend {
namespace {

namespace tooling = clang::tooling;
namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

/// The first half of an entry's unique number.
enum Device : std::uint64_t { UserFile = 1, Other };

class OpenFile : public vfs::File {
public:
  OpenFile(vfs::Status status, llvm::StringRef text) : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<vfs::Status> status() noexcept override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool,
                                                               bool) noexcept override {
    return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
  }
  std::error_code close() noexcept override { return {}; }

private:
  vfs::Status status_;
  llvm::StringRef text_;
};

/// All that Clang can see: the user's files, decoded and rewritten, and the adapter's headers.
class ParseFileSystem : public vfs::FileSystem {
public:
  ParseFileSystem(FileSet &files, DialectAdapter &adapter) : files_(files), adapter_(adapter) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) noexcept override {
    const auto file = openFileForRead(path);
    if (file)
      return (*file)->status();
    const std::string name = path.str();
    if (name != DialectAdapter::folder && !files_.is_folder(name))
      return file.getError();
    return describe(name, other_id(name), 0, fs::file_type::directory_file);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &path) noexcept override {
    const std::string name = path.str();
    if (name.starts_with(DialectAdapter::folder)) {
      if (const auto text = adapter_.header(file_name(name)))
        return open(name, other_id(name), *text);
    } else if (const File *file = files_.open(name); file && !file->is_folder) {
      return open(name, {UserFile, file->id}, adapter_.text(*file));
    }
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &error) noexcept override {
    error = std::make_error_code(std::errc::operation_not_supported);
    return {};
  }

  // Relative paths stay as they are, and the process's working folder is never changed.
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const noexcept override {
    return std::string(DialectAdapter::folder);
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &) noexcept override { return {}; }

private:
  static vfs::Status describe(llvm::StringRef name, fs::UniqueID id, std::size_t size,
                              fs::file_type type) {
    return {name, id, {}, 0, 0, size, type, fs::all_read};
  }

  static std::unique_ptr<vfs::File> open(llvm::StringRef name, fs::UniqueID id,
                                         llvm::StringRef text) {
    return std::make_unique<OpenFile>(describe(name, id, text.size(), fs::file_type::regular_file),
                                      text);
  }

  fs::UniqueID other_id(const std::string &name) {
    return {Other, others_.try_emplace(name, others_.size()).first->second};
  }

  FileSet &files_;
  DialectAdapter &adapter_;
  std::map<std::string, std::uint64_t> others_;
};

/// The one command, for Clang's compiler proper: its driver would search the disk for toolchains.
class Command : public tooling::CompilationDatabase {
public:
  Command(const Flags &flags, const DialectRules &dialect, std::string path)
      : flags_(flags), dialect_(dialect), path_(std::move(path)) {}

  std::vector<tooling::CompileCommand>
  getCompileCommands(llvm::StringRef file) const noexcept override {
    const std::string folder(DialectAdapter::folder);
    std::vector<std::string> words{
        "kernelbind", "-cc1", "-fsyntax-only", "-x", flags_.is_cpp() ? "clcpp" : "cl", "-triple",
        dialect_.is_32_bit ? "spir" : "spir64", "-cl-std=" + flags_.standard,
        "-fdeclare-opencl-builtins", "-nostdsysteminc", "-nobuiltininc", "-resource-dir", folder,
        "-include", std::string(DialectAdapter::prelude), without_vendor_extensions,
        "-disable-pragma-debug-crash", "-fbracket-depth", std::to_string(2 * limits::bracket_depth),
        // With carets, Clang prints a count of errors by itself.
        "-fno-caret-diagnostics",
        // Drivers take these, and newer versions of Clang do not.
        "-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-Wno-unknown-attributes"};
    if (!flags_.chooses_warnings)
      words.emplace_back("-w");
    for (const std::string &path : flags_.search_path.quoted)
      words.insert(words.end(), {"-iquote", path});
    for (const std::string &path : flags_.search_path.angled)
      words.insert(words.end(), {"-I", path});
    words.insert(words.end(), {"-isystem", folder});
    for (const std::string &path : flags_.preincludes)
      words.insert(words.end(), {"-include", path});
    words.insert(words.end(), flags_.for_parser.begin(), flags_.for_parser.end());
    words.push_back(path_.starts_with('-') ? "./" + path_ : path_);
    return {{folder, file, std::move(words), ""}};
  }

private:
  const Flags &flags_;
  const DialectRules &dialect_;
  std::string path_;
};

/// What run_clang() does once the compiler is set up, and once the file is parsed.
struct Steps {
  llvm::function_ref<void(clang::CompilerInstance &)> before;
  llvm::function_ref<void(clang::ASTContext &)> after;
};

struct Consumer : clang::ASTConsumer, Steps {
  explicit Consumer(Steps steps) : Steps(steps) {}
  void HandleTranslationUnit(clang::ASTContext &context) noexcept override { after(context); }
};

struct Action : clang::ASTFrontendAction, Steps {
  explicit Action(Steps steps) : Steps(steps) {}
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) noexcept override {
    before(compiler);
    return std::make_unique<Consumer>(Steps(*this));
  }
};

struct ActionFactory : tooling::FrontendActionFactory, Steps {
  explicit ActionFactory(Steps steps) : Steps(steps) {}
  std::unique_ptr<clang::FrontendAction> create() noexcept override {
    return std::make_unique<Action>(Steps(*this));
  }
};

struct Attempt {
  std::optional<ir::Program> program;
  unsigned errors = 0; ///< Clang's alone.
  std::set<std::string> undeclared_names;
};

Attempt parse_once(const ParseOptions &options, FileSet &files, DialectAdapter &adapter,
                   Messages &messages, os::Worker &worker, ProgramReader read) {
  Trace trace;
  for (const llvm::StringRef flag : options.flags.for_parser)
    if (flag.starts_with("-D"))
      trace.final_macros.emplace(flag.slice(2, flag.find_first_of("=(")));
  Locator locator;
  const Reporter reporter{messages, locator, worker};
  Diagnostics diagnostics(reporter, *files.open(options.path), adapter, trace, options.advice);
  const auto before = [&](clang::CompilerInstance &compiler) {
    compiler.getFrontendOpts().SkipFunctionBodies = options.skips_bodies;
    locator.attach(compiler.getSourceManager());
    diagnostics.current_function = [&compiler] {
      return compiler.hasSema() ? function_being_parsed(compiler.getSema()) : nullptr;
    };
    record_trace(compiler.getPreprocessor(), files, trace, locator, reporter);
    enforce_limits(compiler, reporter);
  };

  std::optional<ir::Program> program;
  std::exception_ptr exception; // It is carried around Clang, not thrown through it.
  const auto after = [&](clang::ASTContext &context) {
    diagnostics.current_function = nullptr;
    const auto &incomplete = diagnostics.incomplete_functions;
    try {
      if (messages.errors() == 0)
        program = read(
            {context, trace, locator, incomplete, !options.skips_bodies && incomplete.empty()});
    } catch (...) {
      exception = std::current_exception();
    }
  };

  const Command command(options.flags, adapter.rules(), options.path);
  tooling::ClangTool tool(command, {options.path},
                          std::make_shared<clang::PCHContainerOperations>(),
                          llvm::makeIntrusiveRefCnt<ParseFileSystem>(files, adapter));
  tool.clearArgumentsAdjusters();
  tool.setDiagnosticConsumer(options.diagnostics ? options.diagnostics : &diagnostics);
  tool.setPrintErrorMessage(false);
  ActionFactory factory(Steps{before, after});
  tool.run(&factory);
  if (exception)
    std::rethrow_exception(exception);
  if (diagnostics.errors > limits::errors)
    messages.add(Severity::Note, {}, further_errors);
  if (messages.errors() > 0)
    return {std::nullopt, diagnostics.errors, std::move(diagnostics.undeclared_names)};
  if (!program)
    messages.add(Severity::Error, {}, "Clang could not be started with these flags");
  return {std::move(program), 0, {}};
}

} // namespace

std::optional<ir::Program> run_clang(const ParseOptions &options, FileSet &files,
                                     DialectAdapter &adapter, Messages &messages,
                                     os::Worker &worker, ProgramReader read) {
  // Each parse writes to `messages` itself, as one that meets a limit does not return.
  const Messages earlier = messages;
  const auto parse_with_types = [&] {
    Attempt attempt;
    do {
      messages = earlier;
      attempt = parse_once(options, files, adapter, messages, worker, read);
    } while (attempt.errors > 0 && adapter.declare_types(attempt.undeclared_names));
    return attempt;
  };
  Attempt best = parse_with_types();
  if (best.errors == 0)
    return std::move(best.program);

  // The parse with the fewest errors is the likeliest to show only the user's own.
  Messages best_messages = messages;
  for (const VendorMacros &vendor : adapter.tested_vendors()) {
    adapter.assume(vendor);
    Attempt attempt = parse_with_types();
    if (attempt.errors >= best.errors)
      continue;
    if (!attempt.program || !options.flags.hides_warnings)
      messages.add(attempt.program ? Severity::Warning : Severity::Note, {},
                   fmt::format("the file needs a vendor's branch, so it was parsed as for {}'s "
                               "devices, with {} defined",
                               vendor.vendor, fmt::join(vendor.macros, ", ")));
    if (attempt.errors == 0)
      return std::move(attempt.program);
    best = std::move(attempt);
    best_messages = messages;
  }
  messages = best_messages;
  return std::nullopt;
}

} // namespace kernelbind::frontend
