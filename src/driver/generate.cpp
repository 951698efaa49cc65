#include "driver/checked.hpp"
#include "driver/driver.hpp"
#include "emit/binding/names.hpp"
#include "emit/inspect/inspect.hpp"
#include "emit/render.hpp"
#include "registry/entry_program.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace kernelbind::driver {
namespace {

/// Two modules of one name would overwrite each other's files.
void check_module_names(const std::vector<std::string> &files, bool are_joined, bool has_builtins) {
  std::map<std::string, std::string> by_key;
  for (const std::string &file : files) {
    const std::string key = are_joined ? std::filesystem::path(file).lexically_normal().string()
                                       : emit::module_name(file);
    if (key == "builtins" && !are_joined && has_builtins)
      throw std::runtime_error("a file and the built-ins would both be module 'builtins'; join "
                               "them with --module NAME");
    const auto [first, fresh] = by_key.emplace(key, file);
    std::error_code ignored; // A path that cannot be followed is reported when it is read.
    if (!fresh &&
        (first->second == file || std::filesystem::equivalent(first->second, file, ignored)))
      throw UsageError(fmt::format("'{}' is given twice", file));
    if (!fresh && !are_joined)
      throw std::runtime_error(fmt::format(
          "'{}' and '{}' would both be module '{}'; rename one, or join them with --module NAME",
          first->second, file, key));
  }
}

std::vector<ir::Module> module_for_each_file(const std::vector<std::string> &files,
                                             std::vector<ir::Program> programs) {
  std::vector<ir::Module> modules;
  for (const std::string &file : files)
    modules.push_back({emit::module_name(file), {}});
  for (std::size_t index = 0; index < programs.size(); ++index)
    modules[index * files.size() / programs.size()].programs.push_back(std::move(programs[index]));
  return modules;
}

ir::Module builtins_module(const std::vector<std::string> &names,
                           const registry::Registry &registry) {
  ir::Module module{"builtins", {}};
  for (const registry::Selection &selection : registry.select(names))
    module.programs.push_back(registry::read_program(registry, selection));
  return module;
}

/// A built-in that several of the modules have is taken from the first.
ir::Module join_modules(const std::string &name, std::vector<ir::Module> modules) {
  ir::Module all{name, {}};
  std::map<std::string, std::size_t> builtins;
  for (ir::Module &module : modules)
    for (ir::Program &program : module.programs) {
      if (!program.kernels.empty() && program.kernels[0].builtin) {
        const auto [first, fresh] =
            builtins.emplace(program.kernels[0].builtin->name, all.programs.size());
        if (!fresh) {
          all.programs[first->second].is_for_fpgas |= program.is_for_fpgas;
          continue;
        }
      }
      all.programs.push_back(std::move(program));
    }
  return all;
}

std::string text_if_any(const std::filesystem::path &path) {
  if (!llvm::sys::fs::is_regular_file(path.string()))
    return {};
  const auto file = llvm::MemoryBuffer::getFile(path.string());
  return file ? (*file)->getBuffer().str() : "";
}

std::vector<ir::Module> read_modules(const GenerateRequest &request) {
  ReadSettings reading = request.reading;
  reading.common.has_other_builds = request.binaries.may_change_macros();
  std::vector<ir::Program> programs = read_programs(request.kernel_files, reading);
  programs = link_sources(std::move(programs), request.binaries.links, request.reading);
  check_names_are_used(programs, request.reading);
  if (request.reading.is_checked) {
    add_checked_forms(programs, request.reading);
    if (!request.builtins.empty() || !request.model_files.empty())
      fmt::print(stderr, "kernelbind: note: built-ins and networks are not checked\n");
  }
  std::vector<ir::Module> modules;
  if (request.modules.name)
    modules.push_back({*request.modules.name, std::move(programs)});
  else
    modules = module_for_each_file(request.kernel_files, std::move(programs));
  if (!request.builtins.empty())
    modules.push_back(builtins_module(request.builtins, registry::Registry(request.registries)));
  if (!request.model_files.empty())
    std::ranges::move(import_networks(request.model_files, request.models, request.registries),
                      std::back_inserter(modules));
  if (request.modules.name)
    modules.push_back(join_modules(*request.modules.name, std::exchange(modules, {})));
  return modules;
}

} // namespace

std::vector<Output> generate(const GenerateRequest &request) {
  if (request.reading.concatenates && !request.modules.name)
    throw UsageError("--concatenate needs --module, to name the one module");
  std::vector<std::string> files = request.kernel_files;
  llvm::append_range(files, request.model_files);
  check_module_names(files, request.modules.name.has_value(), !request.builtins.empty());
  const std::filesystem::path &folder = request.folder;
  const bool headers_only = request.modules.headers_only;
  auto [modules, outputs] = headers_only
                                ? WithBinaries{read_modules(request), {}}
                                : add_binaries(read_modules(request), request.binaries, folder);
  if (request.binaries.settings.dry_run)
    return {};

  std::vector<std::string> targets, inputs;
  for (const ir::Module &module : modules) {
    const os::TimeLimit limit = limit_rendering(module.programs);
    const emit::Naming naming{request.modules.outer_namespace.value_or(""), request.modules.owner,
                              text_if_any(folder / (emit::identifier(module.name) + ".kb.h")),
                              request.modules.embeds_as_text};
    for (emit::File &file : emit::render(module, naming)) {
      if (headers_only && !file.name.ends_with(".h") && !file.name.ends_with(".hpp"))
        continue;
      const bool is_source = !file.name.ends_with(".bin"); // NAME.kb.c.N.bin is ours by its name.
      outputs.push_back({folder / file.name, std::move(file.text),
                         is_source ? is_generated_source : always, file.bytes});
      if (is_source)
        targets.push_back(outputs.back().path);
    }
    for (const ir::Program &program : module.programs)
      llvm::append_range(inputs, program.dependencies);
  }
  if (request.depfile && !headers_only)
    outputs.push_back(
        {*request.depfile, depfile_text(*request.depfile, targets, inputs), is_generated_depfile});
  return std::move(outputs);
}

void remove_outdated_tables(const std::vector<Output> &headers) {
  for (const Output &header : headers) {
    const auto tables = std::filesystem::path(header.path).replace_extension(".c");
    const std::string present = text_if_any(header.path);
    if (present != header.content && (present.empty() || header.is_ours(present)) &&
        is_generated_source(text_if_any(tables)))
      std::filesystem::remove(tables);
  }
}

std::string inspect(const std::vector<std::string> &files, const ReadSettings &reading,
                    bool as_json) {
  const std::vector<ir::Program> programs = read_programs(files, reading);
  const os::TimeLimit limit = limit_rendering(programs);
  return as_json ? emit::render_json(programs) : emit::render_table(programs);
}

} // namespace kernelbind::driver
