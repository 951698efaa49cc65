#include "emit/names.hpp"
#include "emit/render.hpp"
#include "tool/binaries.hpp"
#include "tool/commands.hpp"
#include "tool/outputs.hpp"
#include "tool/read_programs.hpp"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <map>

namespace kernelbind::tool {
namespace {

/// Two modules of one name would overwrite each other's files.
void check_module_names(const Options &options) {
  std::map<std::string, std::string> files;
  for (const std::string &file : options.files) {
    std::error_code ignored; // A path that cannot be followed is reported when it is read.
    const auto is_same = [&](const std::string &other) {
      return other == file || std::filesystem::equivalent(other, file, ignored);
    };
    const std::string key = options.module ? std::filesystem::path(file).lexically_normal().string()
                                           : emit::module_name(file);
    if (key == "builtins" && !options.module && !options.builtins.empty())
      throw std::runtime_error("a file and the built-ins would both be module 'builtins'; join "
                               "them with --module NAME");
    const auto [first, fresh] = files.emplace(key, file);
    if (!fresh && is_same(first->second))
      throw UsageError(fmt::format("'{}' is given twice", file));
    if (!fresh && !options.module)
      throw std::runtime_error(fmt::format(
          "'{}' and '{}' would both be module '{}'; rename one, or join them with --module NAME",
          first->second, file, key));
  }
}

std::vector<ir::Module> group(const Options &options, std::vector<ir::Program> programs) {
  if (options.module)
    return {{*options.module, std::move(programs)}};
  const std::size_t variants = std::max<std::size_t>(options.variants.size(), 1);
  std::vector<ir::Module> modules;
  for (std::size_t index = 0; index < programs.size(); ++index) {
    if (index % variants == 0)
      modules.push_back({emit::module_name(options.files[index / variants]), {}});
    modules.back().programs.push_back(std::move(programs[index]));
  }
  return modules;
}

std::string text_if_any(const std::filesystem::path &path) {
  if (!llvm::sys::fs::is_regular_file(path.string()))
    return {};
  const auto file = llvm::MemoryBuffer::getFile(path.string());
  return file ? (*file)->getBuffer().str() : "";
}

bool is_generated_source(std::string_view text) { return text.starts_with(emit::generated_mark); }

/// Ninja rejects comments in a depfile, so it has no mark but its first target.
bool is_generated_depfile(std::string_view text) {
  const std::string_view rule = text.substr(0, text.find('\n'));
  return rule.find(".kb.c ") != std::string_view::npos &&
         (rule.ends_with(":") || rule.ends_with(": \\"));
}

} // namespace

int run_generate(const Options &options) {
  if (options.files.empty() && options.builtins.empty())
    throw UsageError("no kernel file is given");
  std::vector<std::string> kernel_files, models;
  for (const std::string &file : options.files)
    (is_onnx_file(file) ? models : kernel_files).push_back(file);
  if (models.empty() && (!options.onnx.dimensions.empty() || options.onnx.memory_budget))
    throw UsageError("--dimension and --memory-budget are for a .onnx file, and none is given");
  return generate(options, kernel_files, models);
}

int generate(const Options &given, const std::vector<std::string> &kernel_files,
             const std::vector<std::string> &models) {
  check_module_names(given);
  Options options = given;
  options.files = kernel_files;
  options.binaries.check();
  auto programs = read_programs(options);
  if (!programs || !add_linked_sources(options, *programs))
    return 1;

  const std::filesystem::path folder = options.output.value_or("");
  std::vector<Output> outputs;
  std::vector<std::string> targets, inputs;
  std::vector<ir::Module> modules = group(options, std::move(*programs));
  add_builtins(options, modules);
  if (!models.empty())
    add_networks(options, models, modules);
  add_binaries(options, modules, outputs);
  if (options.binaries.settings.dry_run)
    return 0;
  for (const ir::Module &module : modules) {
    const support::TimeLimit limit = limit_rendering(module.programs);
    const emit::Naming naming{options.outer_namespace.value_or(""), options.owner,
                              text_if_any(folder / (emit::identifier(module.name) + ".kb.h"))};
    for (emit::File &file : emit::render(module, naming)) {
      if (file.name.ends_with(".bin")) { // Its name, NAME.kb.c.N.bin, is its mark.
        outputs.push_back(
            {folder / file.name, std::move(file.text), [](std::string_view) { return true; }});
        continue;
      }
      targets.push_back(folder / file.name);
      outputs.push_back({targets.back(), std::move(file.text), is_generated_source});
    }
    for (const ir::Program &program : module.programs)
      inputs.insert(inputs.end(), program.dependencies.begin(), program.dependencies.end());
  }
  if (options.depfile)
    outputs.push_back(
        {*options.depfile, depfile_text(*options.depfile, targets, inputs), is_generated_depfile});
  write_outputs(outputs);
  return 0;
}

} // namespace kernelbind::tool
