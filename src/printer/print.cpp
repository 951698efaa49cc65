#include "printer/print.hpp"

#include "printer/write/translator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

namespace kernelbind::printer {
namespace {

using namespace llvm;

/// Each round may show which function a pointer calls.
constexpr int most_rounds = 8;
constexpr std::size_t most_problems = 10;

struct Job {
  UserNames names;
  Faults faults;
};

class ModulePrinter {
public:
  ModulePrinter(Module &module, const std::vector<Kernel> &kernels, const Options &options)
      : module_(module), kernels_(kernels), options_(options), jobs_(kernels.size()) {
    for (const std::string &name : options.taken_names)
      program_.names.take(name);
  }

  std::vector<PrintedKernel> run() {
    lower();
    std::vector<PrintedKernel> results(kernels_.size());
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      write(kernels_[i], jobs_[i], results[i]);
      if (!jobs_[i].faults.empty())
        results[i] = {.problems = problems_of(jobs_[i].faults, kernels_[i])};
    }
    return results;
  }

private:
  /// Returns whether it changed any.
  bool for_each_kernel(function_ref<bool(Function &, Job &)> step) {
    bool is_changed = false;
    for (std::size_t i = 0; i < kernels_.size(); ++i)
      is_changed |= step(*kernels_[i].function, jobs_[i]);
    return is_changed;
  }

  void lower() {
    SmallVector<Function *> functions;
    for (const Kernel &kernel : kernels_)
      functions.push_back(kernel.function);
    for (Function &function : module_)
      if (options_.is_opencl && function.isDeclaration())
        function.addFnAttr(opencl_attribute);
    prepare(module_, functions, [&](const Function &function) {
      return function.getSubprogram() && !is_library(path_of(*function.getSubprogram()));
    });
    for (int round = 0; round < most_rounds; ++round) {
      const bool is_changed = for_each_kernel([&](Function &kernel, Job &job) {
        return inline_calls(kernel, job.names, job.faults) ||
               (round > 0 && separate_arrays(kernel));
      });
      if (!is_changed && round > 0)
        break;
      simplify(module_);
    }
    for (Function *kernel : functions)
      expand_operations(*kernel);
    for (const auto step : {expand_copies, bypass_casts}) {
      for (Function *kernel : functions)
        step(*kernel);
      merge_equal_values(module_);
      simplify(module_);
    }
    for (Function *kernel : functions)
      expand_accesses(*kernel);
  }

  void write(const Kernel &kernel, Job &job, PrintedKernel &result) {
    Function &function = *kernel.function;
    if (job.faults.empty())
      check(function, job.faults);
    const Spaces spaces = job.faults.empty() ? infer_spaces(function, job.faults) : Spaces();
    if (!job.faults.empty())
      return;
    std::vector<Declared> given;
    for (const Parameter &parameter : kernel.parameters)
      given.push_back({parameter.name, parameter.type});
    Translation code = Translator(function, spaces, job.names, program_, job.faults)
                           .run(std::move(given), !kernel.drop_unused_parameters);
    if (!job.faults.empty())
      return;
    std::optional<Statements> statements = structured(function, code.body);
    if (!statements) {
      statements = with_gotos(function, code.body);
      for (const BasicBlock &block : function)
        if (code.body.blocks[&block].interval)
          job.faults.push_back({location_of(*block.getTerminator()),
                                "cannot pipeline a loop of this kernel, whose "
                                "jumps fit no nest of loops and branches"});
    }

    std::vector<std::string> parameters;
    for (const Argument &argument : function.args())
      if (!kernel.drop_unused_parameters || !argument.use_empty()) {
        const auto &[name, type] = code.parameters[argument.getArgNo()];
        parameters.push_back(type + (StringRef(type).ends_with("*") ? "" : " ") + name);
        result.parameters.push_back(argument.getArgNo());
      }
    const SourceLine start = first_line(function);
    result.text = fmt::format(
        "{}{}{}kernel void {}({}) {{\n{}{}}}\n", start.line ? line_directive(start) : "",
        kernel.attributes.empty() ? "" : kernel.attributes + " ",
        code.group_size ? fmt::format("__attribute__((reqd_work_group_size({}))) ",
                                      fmt::join(*code.group_size, ", "))
                        : "",
        kernel.name, parameters.empty() ? "void" : join(parameters, ",\n    "), code.prologue,
        text_of(std::move(*statements), code.body.types,
                [&](const DILocation *location) { return line_of(location); }));

    result.needs_double = code.needs_double;
    result.needs_64_bit_atomics = code.extensions.contains("cl_khr_int64_base_atomics");
    result.loads_pointers = code.loads_pointers;
    if (code.needs_double)
      code.extensions.insert("cl_khr_fp64");
    if (code.needs_half)
      code.extensions.insert("cl_khr_fp16");
    for (const std::string &extension : code.extensions)
      result.declarations.push_back(
          fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension));
    StringSet<> seen;
    for (std::string &declaration : code.declarations)
      if (seen.insert(declaration).second)
        result.declarations.push_back(std::move(declaration));
  }

  /// Clang moves what a path shares with the working folder into a field of its own.
  static std::string path_of(const DILocalScope &scope) {
    SmallString<256> path;
    if (!sys::path::is_absolute(scope.getFilename()) && scope.getDirectory() != ".")
      path = scope.getDirectory();
    sys::path::append(path, scope.getFilename());
    return path.str().str();
  }

  /// Generated code never has an absolute path.
  static SourceLine line_in(const DILocalScope &scope, unsigned line) {
    return {sys::path::filename(scope.getFilename()).str(), line};
  }

  bool is_library(StringRef path) const {
    return any_of(options_.library_folders,
                  [&](const std::string &folder) { return path.starts_with(folder); });
  }

  /// The innermost call in the user's own code, or null.
  const DILocation *users_part(const DILocation *location) const {
    while (location && (location->getLine() == 0 || is_library(path_of(*location->getScope()))))
      location = location->getInlinedAt();
    return location;
  }

  SourceLine line_of(const DILocation *location) const {
    location = users_part(location);
    return location ? line_in(*location->getScope(), location->getLine()) : SourceLine();
  }

  /// Where the outermost function of the user's begins.
  SourceLine first_line(const Function &kernel) const {
    const DISubprogram *outermost = nullptr;
    for (const Instruction &instruction : instructions(kernel)) {
      for (const DILocation *call = users_part(instruction.getDebugLoc().get()); call;
           call = users_part(call->getInlinedAt()))
        outermost = call->getScope()->getSubprogram();
      if (outermost)
        return line_in(*outermost, outermost->getLine());
    }
    return {};
  }

  static Frame frame_of(const DILocation &location) {
    const DISubprogram &function = *location.getScope()->getSubprogram();
    return {function.getLinkageName().empty() ? function.getName().str()
                                              : demangle(function.getLinkageName().str()),
            path_of(*location.getScope()), location.getLine(), location.getColumn()};
  }

  std::vector<Problem> problems_of(const Faults &faults, const Kernel &kernel) const {
    std::vector<Problem> problems;
    for (const auto &[location, message] : faults) {
      Problem problem{message, {}, {}};
      for (const DILocation *call = location; call; call = call->getInlinedAt())
        problem.calls.push_back(frame_of(*call));
      if (problem.calls.empty())
        problem.calls.push_back({kernel.name, "", 0, 0});
      problem.place =
          users_part(location) ? frame_of(*users_part(location)) : problem.calls.front();
      // One `throw` or `new` is several calls.
      if (problems.size() < most_problems && none_of(problems, [&](const Problem &other) {
            return other.place.line == problem.place.line && other.place.file == problem.place.file;
          }))
        problems.push_back(std::move(problem));
    }
    return problems;
  }

  Module &module_;
  const std::vector<Kernel> &kernels_;
  const Options &options_;
  std::vector<Job> jobs_;
  ProgramScope program_;
};

} // namespace

std::vector<PrintedKernel> print(Module &module, const std::vector<Kernel> &kernels,
                                 const Options &options) {
  return ModulePrinter(module, kernels, options).run();
}

std::string program_text(const std::vector<const PrintedKernel *> &kernels) {
  std::string declarations, bodies;
  StringSet<> seen;
  for (const PrintedKernel *kernel : kernels) {
    for (const std::string &declaration : kernel->declarations)
      if (seen.insert(declaration).second)
        declarations += declaration;
    bodies += "\n" + kernel->text;
  }
  return declarations + bodies;
}

bool is_reserved(std::string_view name) { return is_word_of_opencl(name); }

} // namespace kernelbind::printer
