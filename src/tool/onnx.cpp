// `kernelbind onnx`, and models among the files of a generation.
#include "emit/names.hpp"
#include "emit/text.hpp"
#include "onnx/check.hpp"
#include "registry/entry_program.hpp"
#include "tool/commands.hpp"

#include <algorithm>
#include <set>

namespace kernelbind::tool {
namespace {

/// Reads each built-in when it is first asked for.
registry::FindEntry entry_finder(const Options &options) {
  struct Entries {
    explicit Entries(const std::vector<std::string> &folders) : registry(folders) {}
    registry::Registry registry;
    std::map<std::string, ir::Program> programs;
  };
  return [entries = std::make_shared<Entries>(options.registries)](
             const std::string &name) -> const ir::Program & {
    auto &[registry, programs] = *entries;
    if (!programs.contains(name))
      programs[name] = registry::read_program(registry, registry.select({name}).front());
    return programs.at(name);
  };
}

onnx::Settings settings_of(const Options &options) {
  return {options.onnx.dimensions, options.onnx.memory_budget};
}

/// Has a refusal name the file.
auto with_model(const std::string &path, auto use) try {
  return use(onnx::reader().read_model(path));
} catch (const onnx::Refusal &refusal) {
  throw std::runtime_error(fmt::format("{}: {}", path, refusal.what()));
}

void strike_dimensions(const onnx::Model &model, onnx::Dimensions &unused) {
  for (const onnx::Declaration &input : model.inputs)
    for (const auto &dimension : input.dimensions)
      if (const auto *name = std::get_if<std::string>(&dimension))
        unused.erase(*name);
}

void warn_of_dimensions(const onnx::Dimensions &unused) {
  for (const auto &[name, size] : unused)
    fmt::print(stderr, "kernelbind: warning: --dimension {} is ignored: no input leaves it open\n",
               onnx::quote(name));
}

onnx::Imported import_and_warn(const Options &options, const onnx::Model &model,
                               const registry::FindEntry &find_entry) {
  onnx::Imported imported = onnx::import_model(model, settings_of(options), find_entry);
  for (const std::string &finding : onnx::misdeclared_outputs(model, imported.ports))
    fmt::print(stderr, "kernelbind: warning: {}\n",
               emit::printable(fmt::format("{}: {}", model.files.front(), finding)));
  return imported;
}

void add_entries(const ir::Network &network, const registry::FindEntry &find_entry,
                 ir::Module &module) {
  std::set<std::string> names;
  for (const ir::Plan &plan : network.plans)
    for (const ir::Step &step : plan.steps)
      names.insert(step.entry);
  names.erase("");
  for (const ir::Program &program : module.programs)
    for (const ir::Kernel &kernel : program.kernels)
      if (kernel.builtin)
        names.erase(kernel.builtin->name);
  for (const std::string &name : names)
    module.programs.emplace_back(find_entry(name)).kernels[0].builtin->is_internal = true;
}

bool check_model(const Options &options, const onnx::Model &model,
                 const registry::FindEntry &find_entry) {
  onnx::Tolerance tolerance;
  tolerance.relative = options.onnx.relative_tolerance.value_or(tolerance.relative);
  tolerance.absolute = options.onnx.absolute_tolerance.value_or(tolerance.absolute);
  return onnx::check_folder({model, settings_of(options), find_entry, tolerance, options.device},
                            *options.onnx.check);
}

} // namespace

void add_networks(const Options &options, const std::vector<std::string> &models,
                  std::vector<ir::Module> &modules) {
  const registry::FindEntry find_entry = entry_finder(options);
  onnx::Dimensions unused = options.onnx.dimensions;
  for (const std::string &path : models) {
    const onnx::Imported imported = with_model(path, [&](const onnx::Model &model) {
      strike_dimensions(model, unused);
      return import_and_warn(options, model, find_entry);
    });
    if (!options.module)
      modules.push_back({emit::module_name(path), {}});
    modules.back().programs.push_back(imported.program);
    add_entries(imported.network(), find_entry, modules.back());
  }
  warn_of_dimensions(unused);
}

int run_onnx(const Options &options) {
  const OnnxOptions &wanted = options.onnx;
  if (options.files.size() != 1)
    throw UsageError(fmt::format("onnx takes one model, not {}", options.files.size()));
  if (!wanted.check && (options.device || wanted.relative_tolerance || wanted.absolute_tolerance))
    throw UsageError("--device, --rtol and --atol go with --check");
  if (!wanted.check && wanted.is_strict)
    throw UsageError("--strict goes with --check");
  if (!wanted.check && !wanted.prints_plan)
    return generate(options, {}, options.files);

  const bool passes = with_model(options.files.front(), [&](const onnx::Model &model) {
    onnx::Dimensions unused = wanted.dimensions;
    strike_dimensions(model, unused);
    warn_of_dimensions(unused);
    const registry::FindEntry find_entry = entry_finder(options);
    // Without test data, as a generation reads it.
    if (wanted.prints_plan || wanted.is_strict) {
      const onnx::Imported imported = import_and_warn(options, model, find_entry);
      if (wanted.prints_plan)
        fmt::print("{}", imported.plans);
    }
    return !wanted.check || check_model(options, model, find_entry);
  });
  if (!passes)
    return 1;
  const bool writes = options.output || options.module || options.depfile;
  return writes ? generate(options, {}, options.files) : 0;
}

} // namespace kernelbind::tool
