#include "driver/networks.hpp"

#include "driver/plans.hpp"
#include "emit/binding/names.hpp"
#include "registry/entry_program.hpp"
#include "support/printable.hpp"
#include "support/strings.hpp"

namespace kernelbind::driver {
namespace {

/// Reads each built-in when it is first asked for.
onnx::FindEntry entry_finder(const std::vector<std::string> &registries) {
  struct Entries {
    explicit Entries(const std::vector<std::string> &folders) : registry(folders) {}
    registry::Registry registry;
    std::map<std::string, ir::Program> programs;
  };
  return [entries = std::make_shared<Entries>(registries)](
             const std::string &name) -> const ir::Program & {
    auto &[registry, programs] = *entries;
    if (!programs.contains(name))
      programs[name] = registry::read_program(registry, registry.select({name}).front());
    return programs.at(name);
  };
}

/// Reads the model for `use`, and puts the file's name before any refusal.
auto with_model(const std::string &path, auto use) try {
  return use(onnx::reader().read_model(path));
} catch (const onnx::Refusal &refusal) {
  throw std::runtime_error(fmt::format("{}: {}", path, refusal.what()));
}

void remove_used_dimensions(const onnx::Model &model, onnx::Dimensions &unused) {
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

onnx::Imported import_and_warn(const onnx::Model &model, const onnx::Settings &settings,
                               const onnx::FindEntry &find_entry) {
  onnx::Imported imported = onnx::import_model(model, settings, find_entry);
  for (const std::string &finding : onnx::misdeclared_outputs(model, imported.ports))
    fmt::print(stderr, "kernelbind: warning: {}\n",
               support::printable(fmt::format("{}: {}", model.files.front(), finding)));
  return imported;
}

} // namespace

std::vector<ir::Module> import_networks(const std::vector<std::string> &models,
                                        const onnx::Settings &settings,
                                        const std::vector<std::string> &registries) {
  const onnx::FindEntry find_entry = entry_finder(registries);
  onnx::Dimensions unused = settings.dimensions;
  std::vector<ir::Module> modules;
  for (const std::string &path : models)
    with_model(path, [&](const onnx::Model &model) {
      remove_used_dimensions(model, unused);
      ir::Module module{emit::module_name(path),
                        import_and_warn(model, settings, find_entry).programs};
      add_plan_programs(module.programs, models.size() > 1 ? concat("kb_", module.name, '_') : "");
      modules.push_back(std::move(module));
    });
  warn_of_dimensions(unused);
  return modules;
}

bool check_model(const std::string &path, const onnx::Settings &settings,
                 const std::vector<std::string> &registries, const ModelCheck &check) {
  return with_model(path, [&](const onnx::Model &model) {
    onnx::Dimensions unused = settings.dimensions;
    remove_used_dimensions(model, unused);
    warn_of_dimensions(unused);
    const onnx::FindEntry find_entry = entry_finder(registries);
    if (check.prints_plan || check.is_strict) { // Without test data, as generation reads it.
      const onnx::Imported imported = import_and_warn(model, settings, find_entry);
      if (check.prints_plan)
        fmt::print("{}", imported.plans);
    }
    const auto complete = [](NetworkPrograms &programs, const std::string &name) {
      keep_plans(programs, [&](const ir::Plan &plan) { return plan.name == name; });
      add_plan_programs(programs);
    };
    return !check.test_data || onnx::check_folder({model, settings, find_entry, complete,
                                                   check.tolerance, check.device},
                                                  *check.test_data);
  });
}

} // namespace kernelbind::driver
