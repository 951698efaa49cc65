// The stages, each a folder that includes only those above it:
//
//   compat    the differences between versions of Clang
//   input     files and flags
//   flatten   one text for the driver, from the files and what the preprocessor did
//   advice    what to tell the user of an error or of a hidden kernel
//   dialects  vendors' OpenCL C, made fit for Clang
//   parser    Clang's parse, within the limits
//   import    the kernels and their types
//   access    what each kernel does with its parameters
//   bounds    where in them it reads and writes
#include "frontend/parse.hpp"

#include "frontend/access/access.hpp"
#include "frontend/bounds/bounds.hpp"
#include "frontend/import/exports.hpp"
#include "frontend/import/kernels.hpp"
#include "frontend/import/widths.hpp"
#include "frontend/input/late_macros.hpp"
#include "frontend/input/lexer.hpp"

#include <fmt/format.h>
#include <llvm/Support/Path.h>

namespace kernelbind::frontend {
namespace {

std::vector<std::string> all_paths(const Request &request) {
  std::vector<std::string> paths = request.earlier_paths;
  paths.push_back(request.path);
  return paths;
}

/// Clang reads the earlier files as it does those of -include. A .clcpp file is C++ for OpenCL,
/// whichever version of OpenCL C its neighbours are given.
std::vector<std::string> flags_of(const Request &request) {
  std::vector<std::string> flags = request.flags;
  for (const std::string &path : request.earlier_paths)
    flags.insert(flags.end(), {"-include", path});
  if (std::ranges::none_of(all_paths(request), [](const std::string &path) {
        return llvm::sys::path::extension(path).equals_insensitive(".clcpp");
      }))
    return flags;
  std::erase_if(flags, [](const std::string &flag) {
    return flag.starts_with("-cl-std=") && flag.find("++") == flag.npos;
  });
  flags.insert(flags.begin(), "-cl-std=CLC++2021");
  return flags;
}

AdviceContext advice_context(const Request &request, const Flags &flags) {
  return {.language_version = flags.language_version,
          .is_cpp = flags.is_cpp(),
          .takes_flags = request.caller == Caller::Kernelbind || request.caller == Caller::MetaCl,
          .needs_separator = request.caller == Caller::MetaCl,
          .takes_dialect = request.caller == Caller::Kernelbind && !request.dialect,
          .takes_signatures_only =
              request.caller == Caller::Kernelbind && !request.signatures_only};
}

std::nullopt_t refuse_file(Messages &messages, std::string_view reason) {
  messages.add(Severity::Error, {}, reason);
  return std::nullopt;
}

std::optional<ir::Program> read_tree(const Request &request, const Flags &flags, FileSet &files,
                                     const DialectAdapter &adapter, const ParsedFile &parsed,
                                     Messages &messages) {
  const Trace &trace = parsed.trace;
  Flattened flattened =
      flatten(files, trace, adapter.driver_headers(), short_names(all_paths(request)));
  if (!flattened.problem.empty())
    return refuse_file(messages, flattened.problem);
  const Declarations declarations = find_declarations(parsed.context);
  ir::Program program = import_kernels(parsed, declarations, flattened, messages);
  if (!flags.hides_warnings)
    warn_of_missing_kernels(parsed, declarations, flattened, program, messages);
  if (messages.errors() > 0)
    return std::nullopt;
  if (program.kernels.empty() && request.expects_kernels) // Under -w too: nothing else says it.
    messages.add(Severity::Warning, {}, "the file defines no kernel, so its module is empty");

  program.file = file_name(request.path);
  program.language = flags.is_cpp() ? ir::Language::Cpp : ir::Language::C;
  if (program.dialect == ir::Dialect::Standard || request.dialect)
    program.dialect = adapter.dialect(trace);
  program.options = flags.for_driver;
  program.device_options = request.device_options;
  for (const std::string &macro : late_macros(flags, request.device_options))
    if (trace.fixed_macros.contains(macro))
      return refuse_file(messages, "macro " + macro +
                                       " chooses a file to include, so --require and --options-for "
                                       "cannot leave its value to run time");
  program.fixed_macros.assign(trace.fixed_macros.begin(), trace.fixed_macros.end());
  program.final_macros.assign(trace.final_macros.begin(), trace.final_macros.end());
  if (request.caller == Caller::Registry || request.caller == Caller::Network)
    program.outer_names = find_outer_names(parsed.context);
  for (const auto &[file, name] : flattened.names)
    program.dependencies.push_back(file->path);
  find_changeable_widths(parsed, declarations, program);
  program = with_access(std::move(program), parsed, declarations, flattened,
                        macro_directives(flags, request.device_options));
  program.source = std::move(flattened.text);
  program.source_parts = std::move(flattened.parts);
  for (const std::string &macro : flags.undefined)
    program.source.insert(0, "#undef " + macro + '\n');
  program.required_macros = required_macros(flags, program);
  // A registry's entry states its own sizes, and a device may run other code for it.
  if (request.caller != Caller::Registry)
    program = with_bounds(std::move(program), parsed, declarations, flattened, flags,
                          request.has_other_builds);
  return program;
}

std::optional<ir::Program> read_file(const Request &request, Messages &messages,
                                     os::Worker &worker) {
  const Flags flags = sort_flags(flags_of(request), request.samples);
  if (!flags.problem.empty())
    return refuse_file(messages, flags.problem);
  FileSet files(request.memory_files, flags.search_path);
  if (const File *file = files.open(request.path); !file || !file->problem.empty())
    return refuse_file(messages,
                       "cannot read the file: " + (file ? file->problem : "there is no such file"));
  for (const std::string &path : request.earlier_paths) {
    if (const File *file = files.open(path); !file || !file->problem.empty())
      return refuse_file(messages, fmt::format("cannot read '{}', which comes before it: {}", path,
                                               file ? file->problem : "there is no such file"));
    if (path.find_first_of("\"\n\r") != path.npos) // Clang writes it in an #include.
      return refuse_file(messages, fmt::format("cannot concatenate '{}': its path has a quotation "
                                               "mark or a line break",
                                               path));
  }
  DialectAdapter adapter(files, request.path, flags, request.dialect);
  const ParseOptions options{request.path, flags, advice_context(request, flags),
                             request.signatures_only};
  std::optional<ir::Program> program =
      run_clang(options, files, adapter, messages, worker, [&](const ParsedFile &parsed) {
        return read_tree(request, flags, files, adapter, parsed, messages);
      });
  if (program && !request.exports.empty())
    program->exports = find_exports(
        *program,
        {options, request.dialect, request.exports, late_macros(flags, request.device_options)},
        messages, worker);
  return messages.errors() == 0 ? std::move(program) : std::nullopt;
}

} // namespace

Result parse(const Request &request) {
  Result result;
  Messages messages(request.path, request.colour);
  os::run_limited(
      {request.path, "parsing"},
      {limits::processor_seconds, limits::process_bytes, limits::thread_stack_bytes},
      [&](os::Worker &worker) { result.program = read_file(request, messages, worker); });
  result.messages = messages.text();
  return result;
}

std::set<std::string> identifiers_in(const std::string &source) {
  std::set<std::string> names;
  for (Lexer lexer(source); const auto token = lexer.next_code();)
    if (token->kind == Token::Identifier)
      names.insert(token->spelling());
  return names;
}

} // namespace kernelbind::frontend
