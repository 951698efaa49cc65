#include "frontend/parse.hpp"

#include "frontend/job.hpp"
#include "source/limits.hpp"
#include "source/refusal.hpp"
#include "source/words.hpp"

#include <llvm/Support/Path.h>

namespace kernelbind::frontend {
namespace {

std::vector<std::string> dependencies(const Job &job) {
  std::vector<std::string> paths;
  for (const source::File &file : job.files.files())
    if (job.flattened.names.contains(&file))
      paths.push_back(file.path);
  return paths;
}

ir::Program finish(Job &job) {
  ir::Program program = std::move(job.program);
  program.file = source::file_name(job.request.path);
  if (program.dialect == ir::Dialect::Standard || job.request.dialect)
    program.dialect = job.stand_ins.dialect(job.trace);
  program.source = std::move(job.flattened.text);
  for (const std::string &macro : job.flags.undefined)
    program.source.insert(0, "#undef " + macro + '\n');
  program.options = job.flags.for_driver;
  program.fixed_macros.assign(job.trace.fixed_macros.begin(), job.trace.fixed_macros.end());
  program.final_macros.assign(job.macros.begin(), job.macros.end());
  program.dependencies = dependencies(job);
  return program;
}

/// A .clcpp file is C++ for OpenCL, whichever version of OpenCL C its neighbours are given.
std::vector<std::string> flags_with_language(const Request &request) {
  std::vector<std::string> flags = request.flags;
  if (!llvm::sys::path::extension(request.path).equals_insensitive(".clcpp"))
    return flags;
  std::erase_if(flags, [](const std::string &flag) {
    return flag.starts_with("-cl-std=") && flag.find("++") == flag.npos;
  });
  flags.insert(flags.begin(), "-cl-std=CLC++2021");
  return flags;
}

std::optional<ir::Program> parse_or_refuse(const Request &request, source::Messages &messages,
                                           os::Worker &worker) {
  const source::Flags flags = source::sort_flags(flags_with_language(request));
  source::FileSet files(request.memory_files, flags.search_path);
  const source::File *file = files.open(request.path);
  if (!file)
    throw source::Refusal("cannot read the file: there is no such file");
  if (!file->problem.empty())
    throw source::Refusal("cannot read the file: " + file->problem);

  StandIns stand_ins(files, request.path, flags, request.dialect);
  Job job{request, flags, files, stand_ins, messages, worker};
  run_clang(job);
  if (messages.errors() > 0)
    return std::nullopt;
  return finish(job);
}

} // namespace

Result parse(const Request &request) {
  Result result;
  source::Messages messages(request.path, request.colour);
  try {
    namespace limits = source::limits;
    os::run_limited(
        {request.path, "parsing"},
        {limits::processor_seconds, limits::process_bytes, limits::thread_stack_bytes},
        [&](os::Worker &worker) { result.program = parse_or_refuse(request, messages, worker); });
  } catch (const source::Refusal &refusal) {
    messages.add(source::Severity::Error, {}, refusal.what());
  }
  result.messages = messages.text();
  return result;
}

std::set<std::string> identifiers_in(const std::string &source) {
  std::set<std::string> names;
  for (source::Lexer lexer(source); const auto word = lexer.next_code();)
    if (word->kind == source::Word::Name)
      names.insert(spelling(*word));
  return names;
}

} // namespace kernelbind::frontend
