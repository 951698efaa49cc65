// SPIR-V and PTX, through Clang.
#include "emit/tables/checks.hpp"
#include "emit/text/literals.hpp"
#include "formats/foreign.hpp"
#include "frontend/parse.hpp"
#include "offline/plan/execute.hpp"
#include "offline/targets/targets.hpp"
#include "support/bytes.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>

#include <algorithm>

namespace kernelbind::offline {
namespace {

using Words = std::vector<std::string>;

constexpr std::pair<std::string_view, std::string_view> ptx_support[] = {
#include "ptx_support.inc"
};

void append(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// The text that compiles only if this compiler agrees with the wrappers, whatever its own macros.
std::string interface_checks(const ir::Program &program) {
  emit::ProgramChecks checks(program);
  for (const ir::Kernel &kernel : program.kernels)
    if (!kernel.autorun)
      checks.add(kernel);
  std::string text = "#pragma clang diagnostic ignored \"-Weverything\"\n";
  for (const emit::Check &check : checks.all())
    text += fmt::format("#line 1 {}\n{}\n",
                        emit::string_literal("<the wrappers' check of " + check.subject + '>'),
                        check.text);
  return text;
}

class ClangPlan {
public:
  /// `compiler` is Clang with the flags that choose the target.
  ClangPlan(const Job &job, Words compiler, std::string if_missing)
      : job_(job), compiler_(std::move(compiler)), if_missing_(std::move(if_missing)) {}

  /// Adds the steps for all that is linked in, and returns the one that compiles the program.
  Step compile_program(const Words &output_flags, const std::string &output) {
    const ir::Program &program = job_.program;
    Words linked;
    for (const ir::LinkedSource &source : program.linked_sources) {
      linked.push_back(fmt::format("linked{}.bc", linked.size()));
      plan.steps.push_back(compile(source.file, source.source, source.language,
                                   {"-c", "-emit-llvm"}, linked.back()));
    }
    for (const Object &object : job_.objects)
      if (object.target == job_.target.kind) {
        linked.push_back(fmt::format("linked{}.bc", linked.size()));
        plan.files.push_back({linked.back(), std::string(object.payload())});
      }
    const bool is_c = program.language == ir::Language::C;
    Step step =
        compile(program.file, program.source + '\n' + (is_c ? interface_checks(program) : ""),
                program.language, output_flags, output);
    for (const std::string &file : linked)
      link(step, file);
    return step;
  }

  Step list_macros() {
    return compile(job_.program.file, "", job_.program.language, {"-E", "-dM"}, "macros.h");
  }

  /// A program takes only the functions that it needs, as from a static library.
  void link(Step &step, const std::string &file) const {
    append(step.command,
           {"-Xclang", job_.makes_object ? "-mlink-bitcode-file" : "-mlink-builtin-bitcode",
            "-Xclang", file});
  }

  Step bare_step(const std::string &summary, const Words &flags) const {
    Step step{summary, compiler_, {}, {}, if_missing_};
    append(step.command, flags);
    return step;
  }

  Plan plan;

private:
  Step compile(const std::string &file, std::string_view source, ir::Language language,
               const Words &output_flags, const std::string &output) {
    const bool is_c = language == ir::Language::C;
    const std::string input = output + (is_c ? ".cl" : ".clcpp");
    // Drivers define the version, and Clang does not.
    plan.files.push_back({input,
                          fmt::format("#define __OPENCL_VERSION__ {}\n{}", opencl_version(),
                                      with_macros(job_.program, source)),
                          true});
    Step step = bare_step("compiling " + file, language_flags(is_c));
    step.output = output;
    add_user_flags(step, job_.settings, {job_.target.kind});
    append(step.command, output_flags);
    append(step.command, {input, "-o", output});
    return step;
  }

  int opencl_version() const {
    const auto has = [&](const char *option) {
      return llvm::is_contained(job_.program.options, option);
    };
    return has("-cl-std=CL3.0") || has("-cl-std=CLC++2021")  ? 300
           : has("-cl-std=CL2.0") || has("-cl-std=CLC++1.0") ? 200
                                                             : 120;
  }

  Words language_flags(bool is_c) const {
    Words flags;
    if (is_c) // Drivers take these. The last gives an `inline` function a definition.
      flags = {"-Wno-int-conversion", "-Wno-incompatible-pointer-types", "-fgnu89-inline"};
    else
      flags = {"-cl-std=CLC++2021", "-Xclang", "-cl-ext=+__opencl_c_generic_address_space"};
    for (const llvm::StringRef option : plain_options(job_.program)) {
      const bool is_drivers = option == "-cl-no-subgroup-ifp" || option == "-g";
      const bool is_other_language =
          option.starts_with("-cl-std=") && option.contains("++") == is_c;
      if (!is_drivers && !is_other_language)
        flags.push_back(option.str());
    }
    return flags;
  }

  const Job &job_;
  Words compiler_;
  std::string if_missing_;
};

/// The ending of the names of a Clang and a translator that belong together. The translator reads
/// only the bitcode of its own version.
std::string spirv_tools_suffix() {
  // From 15 up, as that is the newest whose output every driver of SPIR-V 1.0 was seen to take.
  for (int version = 15; version <= LLVM_VERSION_MAJOR + 8; ++version)
    if (const std::string suffix = fmt::format("-{}", version);
        find_program("llvm-spirv" + suffix) && find_program("clang" + suffix))
      return suffix;
  return "";
}

std::string find_libclc(const Settings &settings) {
  constexpr const char *name = "nvptx64--nvidiacl.bc";
  const std::string chosen = tool(settings, "libclc", "");
  const Words places = chosen.empty() ? Words{fmt::format("/usr/lib/clc/{}", name),
                                              fmt::format("/usr/lib64/clc/{}", name),
                                              fmt::format("/usr/share/clc/{}", name)}
                                      : Words{chosen};
  for (const std::string &path : places)
    if (settings.dry_run || std::filesystem::is_regular_file(path))
      return std::filesystem::absolute(path);
  throw std::runtime_error(fmt::format("the target ptx needs libclc, which is not at {}; install "
                                       "libclc-{}, or give --tool libclc=FILE",
                                       fmt::join(places, ", "), LLVM_VERSION_MAJOR));
}

Words undefined_in_spirv(std::string_view code) {
  constexpr std::uint32_t decorate = 71, linkage_attributes = 41, import = 1;
  Words names;
  for (const auto &[opcode, operands] : binary::spirv_instructions(code)) {
    if (opcode != decorate || operands.size() < 16 ||
        number_in(operands.substr(4, 4)) != linkage_attributes ||
        number_in(operands.substr(operands.size() - 4)) != import)
      continue;
    const std::string_view name = operands.substr(8, operands.find('\0', 8) - 8);
    if (!contains(name, "__spirv_"))
      names.emplace_back(name);
  }
  return names;
}

/// LLVM writes `.func [(RESULT)] NAME` on a line for a declaration, and `NAME(` for a definition. A
/// variable is `.extern .const TYPE NAME[SIZE];`.
Words undefined_in_ptx(std::string_view code) {
  Words declared;
  for (const llvm::StringRef line : llvm::split(code, '\n'))
    if (line.starts_with(".extern .const") || line.starts_with(".extern .global"))
      declared.push_back(line.rsplit(' ').second.split('[').first.rtrim(';').str());
    else if ((line.starts_with(".func") || line.starts_with(".extern .func")) &&
             !line.ends_with("(") && !line.ends_with("()"))
      declared.push_back(line.rsplit(' ').second.str());
  std::erase_if(declared,
                [&](const std::string &name) { return contains(code, ' ' + name + '('); });
  return declared;
}

std::string spirv_advice(std::string_view name) {
  return fmt::format("install clang-15 and llvm-spirv-15, or give --tool {}=PATH", name);
}

ClangPlan clang_for_spirv(const Job &job) {
  // The optimiser makes types that SPIR-V lacks, and the driver optimises anyway.
  return {job,
          {tool(job.settings, "spirv-clang", "clang" + spirv_tools_suffix()), "-target", "spir64",
           "-O2", "-Xclang", "-disable-llvm-passes"},
          spirv_advice("spirv-clang")};
}

ClangPlan clang_for_ptx(const Job &job) {
  const std::string own_version = fmt::format("clang-{}", LLVM_VERSION_MAJOR);
  // The version of PTX is fixed, or it would follow whichever CUDA toolkit is installed. libclc has
  // only the overloads for named address spaces.
  return {job,
          {tool(job.settings, "ptx-clang", find_program(own_version) ? own_version : "clang"),
           "-target", "nvptx64-nvidia-nvcl", "-march=sm_50", "--cuda-feature=+ptx60", "-O2",
           "-Wno-linker-warnings", "-D__opencl_c_named_address_space_builtins=1"},
          fmt::format("install {}, or give --tool ptx-clang=PATH", own_version)};
}

/// The macros that a compiler may define by itself, and that the source or its macros name.
std::set<std::string> compiler_names_in(const ir::Program &program) {
  std::set<std::string> names = frontend::identifiers_in(with_macros(program, program.source));
  std::erase_if(names, [](const std::string &name) {
    return !name.starts_with("cl_") && !name.starts_with("__opencl_c_") &&
           !(name.starts_with("__") && name.ends_with("__"));
  });
  return names;
}

template <ClangPlan (*make_plan)(const Job &)>
std::optional<std::string> macros_of_clang(const Job &job) {
  if (job.program.language == ir::Language::C)
    return std::nullopt;
  std::set<std::string> names = compiler_names_in(job.program);
  // Clang lists none of those that it works out at each use.
  for (const char *name : {"__FILE__", "__LINE__", "__COUNTER__", "__DATE__", "__TIME__",
                           "__VA_ARGS__", "__VA_OPT__", "__attribute__"})
    names.erase(name);
  if (names.empty())
    return "";
  std::string text;
  for (const std::string &name : names)
    text += fmt::format("#undef {}\n", name);
  ClangPlan clang = make_plan(job);
  clang.plan.steps.push_back(clang.list_macros());
  const std::string listed = run_all_steps(clang.plan);
  for (llvm::StringRef line : llvm::split(listed, '\n'))
    if (line.consume_front("#define ") && names.contains(line.split(' ').first.str()))
      text += redefinition(line.split(' ').first, line.split(' ').second);
  return text;
}

Plan plan_spirv(const Job &job) {
  ClangPlan clang = clang_for_spirv(job);
  Step compile = clang.compile_program({"-c", "-emit-llvm"}, "program.bc");
  clang.plan.steps.push_back(std::move(compile));
  if (!job.makes_object)
    clang.plan.steps.push_back(
        {"translating to SPIR-V",
         {tool(job.settings, "llvm-spirv", "llvm-spirv" + spirv_tools_suffix()),
          "--spirv-max-version=1.0", "program.bc", "-o", "program.spv"},
         {},
         "program.spv",
         spirv_advice("llvm-spirv")});
  return std::move(clang.plan);
}

Plan plan_ptx(const Job &job) {
  ClangPlan clang = clang_for_ptx(job);
  Step compile = job.makes_object ? clang.compile_program({"-c", "-emit-llvm"}, "program.bc")
                                  : clang.compile_program({"-S"}, "program.ptx");
  if (!job.makes_object) {
    clang.plan.files.push_back({"support.cl", std::string(ptx_support[0].second), true});
    clang.plan.steps.push_back(
        clang.bare_step("compiling the work-item functions",
                        {"-c", "-emit-llvm", "support.cl", "-o", "support.bc"}));
    clang.plan.steps.back().output = "support.bc";
    clang.link(compile, "support.bc");
    clang.link(compile, find_libclc(job.settings));
  }
  clang.plan.steps.push_back(std::move(compile));
  return std::move(clang.plan);
}

void refuse_undefined_functions(const Job &job, std::string_view code) {
  const bool is_ptx = job.target.kind == binary::target::ptx;
  Words names = is_ptx ? undefined_in_ptx(code) : undefined_in_spirv(code);
  if (names.empty())
    return;
  for (std::string &name : names)
    name = llvm::demangle(name);
  throw std::runtime_error(fmt::format(
      "{} calls what nothing defines for the target {}: {}. Add your own functions with --link, "
      "each file before those that it calls.{}",
      job.program.file, job.target.kind, fmt::join(names, ", "),
      is_ptx ? " For a built-in function that libclc lacks, use --target device:nvidia." : ""));
}

} // namespace

constinit const TargetKind spirv_target{.name = binary::target::spirv,
                                        .tools = "spirv-clang llvm-spirv",
                                        .flag_scopes = "spirv",
                                        .plan = plan_spirv,
                                        .own_macros = macros_of_clang<clang_for_spirv>,
                                        .check_binary = refuse_undefined_functions};

constinit const TargetKind ptx_target{.name = binary::target::ptx,
                                      .tools = "ptx-clang libclc",
                                      .flag_scopes = "ptx",
                                      .device_kind = "gpu",
                                      .platform = "NVIDIA CUDA",
                                      .plan = plan_ptx,
                                      .own_macros = macros_of_clang<clang_for_ptx>,
                                      .check_binary = refuse_undefined_functions};

} // namespace kernelbind::offline
