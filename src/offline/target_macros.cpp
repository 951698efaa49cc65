#include "offline/target_macros.hpp"

#include "emit/interface.hpp"
#include "formats/container.hpp"
#include "frontend/parse.hpp"
#include "offline/execute.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>

namespace kernelbind::offline {
namespace {

/// The macros that a compiler may define by itself, and that the source or its macros name.
std::set<std::string> compiler_names_in(const ir::Program &program) {
  std::set<std::string> names = frontend::identifiers_in(with_macros(program, program.source));
  std::erase_if(names, [](const std::string &name) {
    return !name.starts_with("cl_") && !name.starts_with("__opencl_c_") &&
           !(name.starts_with("__") && name.ends_with("__"));
  });
  return names;
}

std::string redefinition(llvm::StringRef head, llvm::StringRef value) {
  return fmt::format("#undef {}\n#define {} {}\n", head.split('(').first.str(), head.str(),
                     value.str());
}

std::string macros_of_clang(const Job &job) {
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
  const std::string listed = run_afresh(plan_macro_list(job));
  for (llvm::StringRef line : llvm::split(listed, '\n'))
    if (line.consume_front("#define ") && names.contains(line.split(' ').first.str()))
      text += redefinition(line.split(' ').first, line.split(' ').second);
  return text;
}

/// As the vendors' manuals list them.
std::string macros_of_fpga_tool(const Job &job) {
  std::string text;
  const std::string code = with_macros(job.program, job.program.source);
  for (const auto &[kind, name] : {std::pair{binary::target::intel_fpga, "INTELFPGA_CL"},
                                   std::pair{binary::target::xilinx, "__xilinx__"}})
    if (job.target.kind == kind && code.find(name) != std::string::npos)
      text += fmt::format("#ifndef {0}\n#define {0} 191\n#endif\n", name);
  return text;
}

std::string macros_of_flags(const Job &job) {
  std::string text;
  bool follows_option = false;
  for (const auto &[scope, word] : job.settings.flags) {
    if (scope != job.target.kind && scope != job.target.kind + "-compile")
      continue;
    llvm::StringRef flag = word;
    const bool is_value = std::exchange(follows_option, flag == "-D" || flag == "--define");
    if (!follows_option &&
        (is_value || flag.consume_front("-D") || flag.consume_front("--define=")))
      text +=
          redefinition(flag.split('=').first, flag.contains('=') ? flag.split('=').second : "1");
  }
  return text;
}

frontend::Result parse_under(const ir::Program &program, const std::string &macros) {
  frontend::Request request;
  request.path = program.file;
  request.flags = plain_options(program);
  request.flags.emplace_back("-w");
  if (program.dialect != ir::Dialect::Standard) // The target's branches may be in a vendor's.
    request.dialect = program.dialect;
  request.memory_files[program.file] = macros + with_macros(program, program.source);
  frontend::Result result = frontend::parse(request);
  if (result.program)
    return result;
  // The target's branch of a body may hold what only its compiler knows.
  request.signatures_only = true;
  return frontend::parse(request);
}

/// Attributes for one target alone are usual, and a driver checks the sizes of a launch itself.
std::vector<emit::Interface> parameter_interfaces(ir::Program program) {
  for (ir::Kernel &kernel : program.kernels) {
    kernel.single_work_item = false;
    kernel.required_group_size.reset();
  }
  return emit::interfaces_of(program);
}

} // namespace

void refuse_other_interfaces(const Job &job) {
  const ir::Program &program = job.program;
  if (!job.target.is_fpga() && program.language == ir::Language::C)
    return;
  const std::string macros =
      (job.target.is_fpga() ? macros_of_fpga_tool(job) : macros_of_clang(job)) +
      macros_of_flags(job);
  if (macros.empty())
    return;
  const frontend::Result seen = parse_under(program, macros);
  if (!seen.program) {
    fmt::print(stderr,
               "{}kernelbind: warning: {} cannot be read under the macros of the target {}, so its "
               "kernels' parameters there are not checked\n",
               seen.messages, program.file, job.target.kind);
    return;
  }
  const std::vector<emit::Interface> theirs = parameter_interfaces(*seen.program);
  for (const emit::Interface &wrapped : parameter_interfaces(program)) {
    const auto built = std::ranges::find(theirs, wrapped.name, &emit::Interface::name);
    if (built == theirs.end() || built->digest != wrapped.digest)
      throw std::runtime_error(fmt::format(
          "under the macros of the target {}, kernel '{}' of {} {}; make it the same for every "
          "target, or define those macros with -D",
          job.target.kind, wrapped.name, program.file,
          built == theirs.end() ? "does not exist" : "has other parameters than its wrapper"));
  }
}

} // namespace kernelbind::offline
