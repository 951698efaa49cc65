#include "offline/checks.hpp"

#include "frontend/parse.hpp"
#include "ir/digests.hpp"
#include "offline/targets/targets.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <utility>

namespace kernelbind::offline {
namespace {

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
      text += redefinition(flag);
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

/// Leaves out the attributes, which often differ by target. A driver checks those at each launch.
std::vector<ir::Interface> parameter_interfaces(ir::Program program) {
  for (ir::Kernel &kernel : program.kernels) {
    kernel.single_work_item = false;
    kernel.required_group_size.reset();
  }
  return ir::interfaces_of(program);
}

/// A few lines that are unlikely to be in a binary by chance. A bitstream is too large to search
/// for them all. Strings and inline assembly rightly reach a binary, so only assignments are taken.
std::vector<llvm::StringRef> distinctive_lines(std::string_view code) {
  constexpr std::size_t shortest = 20, most = 4;
  std::vector<llvm::StringRef> lines;
  for (llvm::StringRef line : llvm::split(code, '\n'))
    if (line = line.trim();
        line.size() >= shortest && line.contains('=') && line.contains(';') && !line.contains('"'))
      lines.push_back(line);
  std::ranges::sort(lines, std::greater(), &llvm::StringRef::size);
  lines.resize(std::min(lines.size(), most));
  return lines;
}

} // namespace

void refuse_other_interfaces(const Job &job) {
  const ir::Program &program = job.program;
  const std::optional<std::string> own = find_target_kind(job.target.kind)->own_macros(job);
  const std::string macros = own ? *own + macros_of_flags(job) : "";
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
  const std::vector<ir::Interface> theirs = parameter_interfaces(*seen.program);
  for (const ir::Interface &wrapped : parameter_interfaces(program)) {
    const auto built = std::ranges::find(theirs, wrapped.name, &ir::Interface::name);
    if (built == theirs.end() || built->digest != wrapped.digest)
      throw std::runtime_error(fmt::format(
          "under the macros of the target {}, kernel '{}' of {} {}; make it the same for every "
          "target, or define those macros with -D",
          job.target.kind, wrapped.name, program.file,
          built == theirs.end() ? "does not exist" : "has other parameters than its wrapper"));
  }
}

void refuse_changes_by_options(const Job &job) {
  const frontend::Result seen = parse_under(job.program, "");
  if (!seen.program)
    throw std::runtime_error(fmt::format("{} cannot be read with the --options-for of the target "
                                         "{}:\n{}",
                                         job.program.file, job.target.kind,
                                         llvm::StringRef(seen.messages).rtrim().str()));
  const std::vector<ir::Interface> theirs = ir::interfaces_of(*seen.program);
  for (const ir::Interface &wrapped : ir::interfaces_of(job.program))
    if (const auto built = std::ranges::find(theirs, wrapped.name, &ir::Interface::name);
        built == theirs.end() || built->digest != wrapped.digest)
      throw std::runtime_error(fmt::format(
          "--options-for changes the parameters or the work-group size of kernel '{}' in {}, which "
          "a binary for the target {} must share with its wrapper; give -D or the sample of "
          "--require the same values",
          wrapped.name, job.program.file, job.target.kind));
}

void refuse_source_within(const ir::Program &program, std::string_view payload,
                          std::string_view subject) {
  const auto search = [&](const auto &unit) {
    for (const llvm::StringRef line : distinctive_lines(unit.source))
      if (llvm::StringRef(payload).contains(line))
        throw std::runtime_error(
            fmt::format("{} holds the source of {}, which --no-source forbids; build it without "
                        "debugging information (for aoc: with -g0, or by compile --no-source)",
                        subject, unit.file));
  };
  search(program);
  std::ranges::for_each(program.linked_sources, search);
}

} // namespace kernelbind::offline
