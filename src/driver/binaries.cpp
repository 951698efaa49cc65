#include "driver/binaries.hpp"

#include "driver/errors.hpp"
#include "driver/plans.hpp"
#include "driver/printed.hpp"
#include "driver/read_programs.hpp"
#include "emit/binding/names.hpp"
#include "offline/attach.hpp"
#include "offline/compile.hpp"
#include "offline/join.hpp"
#include "offline/plan/inputs.hpp"
#include "offline/targets/targets.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::driver {
namespace {

namespace fs = std::filesystem;

/// [MODULE.]FILE[.VARIANT].TARGET[-SELECTOR], since the binaries of many modules share a folder.
std::string binary_stem(const ir::Module &module, const ir::Program &program,
                        const offline::Target &target) {
  std::string stem = offline::stem_of(program);
  if (const std::string outer = emit::module_name(module.name + ".cl"); outer != stem)
    stem.insert(0, outer + '.');
  if (!program.report_labels.empty())
    stem += ".checked";
  stem += (program.variant.empty() ? "." : '.' + program.variant + '.') + target.kind;
  if (!target.selector.empty())
    stem += '-';
  for (const char c : target.selector)
    stem += llvm::isAlnum(c) ? llvm::toLower(c) : '_';
  return stem;
}

/// Compiles the programs of one module, and collects the binaries that are not embedded.
struct ModuleCompiler {
  /// Compiles the module's built-ins and plans as one program, for each target that wants them so.
  void join_builtins() {
    std::vector<ir::Program *> members;
    for (ir::Program &program : module.programs)
      if (program.embeds_source && program.is_for_fpgas && !program.kernels.empty() &&
          (program.kernels[0].builtin || program.kernels[0].is_generated))
        members.push_back(&program);
    if (members.size() < 2 || std::ranges::none_of(wanted.targets, joins))
      return;
    std::string stem = "builtins";
    while (std::ranges::count(module.programs, stem, offline::stem_of) != 0)
      stem += '_';
    const ir::Program all = offline::join_programs(stem + ".cl", members);
    for (const offline::Target &target : wanted.targets)
      if (joins(target))
        add_binary(all, target, members);
    joined = std::move(members);
  }

  void add_targets(ir::Program &program) {
    for (const offline::Target &target : wanted.targets)
      if ((program.is_for_fpgas || !is_fpga(target)) &&
          (!joins(target) || !llvm::is_contained(joined, &program)))
        add_binary(program, target, std::array{&program});
  }

  void add_binary(const ir::Program &program, const offline::Target &target,
                  std::span<ir::Program *const> owners) {
    const std::string stem = binary_stem(module, program, target);
    const offline::Compiled compiled =
        offline::compile({program, target, wanted.settings, objects}, folder / (stem + ".work"));
    ir::Binary entry{stem + std::string(binary::container_extension)};
    entry.is_recorded = true;
    if (wanted.embed) {
      entry.bytes = std::make_shared<const std::string>(compiled.as_container());
    } else {
      entry.linked_digest = compiled.record.linked_digest;
      entry.flags_digest = compiled.record.flags_digest;
      outputs.push_back({fs::path(wanted.folder.value_or(folder)) / entry.file,
                         compiled.as_container(), is_recorded_binary});
    }
    for (ir::Program *owner : owners) {
      llvm::append_range(owner->dependencies, compiled.dependencies);
      owner->binaries.push_back(entry);
    }
  }

  static bool joins(const offline::Target &target) {
    return offline::find_target_kind(target.kind)->joins_builtins;
  }

  static bool is_fpga(const offline::Target &target) {
    return joins(target) || (target.kind == binary::target::device && target.selector == "fpga");
  }

  ir::Module &module;
  const BinarySettings &wanted;
  std::span<const offline::Object> objects;
  const fs::path &folder;
  std::vector<Output> &outputs;
  std::vector<ir::Program *> joined = {};
};

/// Drivers compile no C++, so its source would be of no use to them.
void decide_on_source(ir::Program &program, bool hides) {
  program.embeds_source = !hides && !program.has_cpp();
  if (program.embeds_source || !program.binaries.empty() || program.kernels.empty() ||
      !program.is_for_fpgas)
    return;
  if (hides)
    throw std::runtime_error(
        fmt::format("{}{}{} has no binary, so with --no-source it could never run", program.file,
                    program.variant.empty() ? "" : " in variant ", program.variant));
  add_printed_source(program);
}

void refuse_or_note_unchecked_binaries(const ir::Program &program, bool hides_source) {
  const std::string fact =
      fmt::format("{} was compiled without the checks of --checked", program.binaries[0].file);
  if (hides_source)
    throw std::runtime_error(fact + "; add a --target, or leave out --no-source");
  fmt::print(stderr, "kernelbind: note: {}, so launches build {} from source\n", fact,
             program.file);
}

/// A binary that was made elsewhere must match the objects and flags that are given for its target,
/// unless the flags are for compiling that target now. Returns the targets of the files.
std::set<std::string> attach_files(const std::vector<ir::Program *> &programs,
                                   const BinarySettings &wanted,
                                   std::span<const offline::Object> objects) {
  const offline::Settings &settings = wanted.settings;
  std::set<std::string> attached;
  const auto wanted_inputs = [&](const std::string &target) {
    attached.insert(target);
    const bool has_flags =
        !wanted.has_target(target) && std::ranges::any_of(settings.flags, [&](const auto &flag) {
          return offline::is_scope_of(flag.first, target);
        });
    return offline::InputDigests{offline::linked_digest(objects, target),
                                 has_flags ? offline::flags_digest(settings, target) : ""};
  };
  for (const std::string &path : wanted.files) {
    offline::attach_binary(path, programs, wanted.embed, settings.hides_source, wanted_inputs);
    if (fs::exists(path))
      programs.front()->dependencies.push_back(path);
  }
  if (!attached.empty())
    for (const offline::Flag &flag :
         offline::flags_of(settings, offline::all_words(&offline::TargetKind::flag_scopes)))
      if (!flag.file.empty())
        programs.front()->dependencies.push_back(flag.file);
  return attached;
}

} // namespace

bool BinarySettings::may_change_macros() const {
  const auto is_foreign = [](const std::string &file) {
    return !file.ends_with(binary::container_extension);
  };
  const auto sets_macro = [](const auto &flag) {
    return std::ranges::any_of(std::array{"-D", "-U", "--define", "-include"},
                               [&](const char *start) { return flag.second.starts_with(start); });
  };
  return std::ranges::any_of(files, is_foreign) || std::ranges::any_of(settings.flags, sets_macro);
}

bool is_recorded_binary(std::string_view content) { return binary::is_container("", content); }

std::vector<offline::Object> read_objects(const std::vector<std::string> &links) {
  std::vector<offline::Object> objects;
  for (const std::string &path : links)
    if (!is_source_file(path))
      objects.push_back(offline::read_object(path));
  return objects;
}

void refuse_unknown_names(const offline::Settings &settings,
                          std::span<ir::Program *const> programs) {
  if (settings.banks.empty() && settings.compute_units.empty())
    return;
  std::set<std::string> kernels, buffers{""};
  for (const ir::Program *program : programs)
    for (const ir::Kernel &kernel : program->kernels) {
      kernels.insert(kernel.name);
      for (const ir::Parameter &parameter : kernel.parameters)
        if (ir::is_buffer(parameter.kind))
          buffers.insert(kernel.name + '.' + parameter.name);
    }
  for (const auto &[name, bank] : settings.banks)
    if (!buffers.contains(name))
      throw UsageError(fmt::format("--bank names '{}', which is no kernel's buffer", name));
  for (const auto &[name, units] : settings.compute_units)
    if (!kernels.contains(name))
      throw UsageError(fmt::format("--compute-units names '{}', which is no kernel", name));
}

void refuse_unused_inputs(const offline::Settings &settings,
                          std::span<const offline::Object> objects,
                          const std::set<std::string> &targets) {
  for (const auto &flag : settings.flags)
    if (std::ranges::none_of(targets, std::bind_front(offline::is_scope_of, flag.first)))
      throw UsageError(fmt::format(
          "--target-flag {} needs that --target, or a --binary that was compiled for it",
          flag.first));
  for (const offline::Object &object : objects)
    if (!targets.contains(object.target))
      throw std::runtime_error(
          fmt::format("'{}' can be linked only into the target {}, which is not asked for",
                      object.path, object.target));
}

WithBinaries add_binaries(std::vector<ir::Module> modules, const BinarySettings &wanted,
                          const fs::path &folder) {
  std::vector<ir::Program *> programs;
  for (ir::Module &module : modules)
    for (ir::Program &program : module.programs)
      if (program.kernels.empty() || !program.kernels[0].network)
        programs.push_back(&program);
  refuse_unknown_names(wanted.settings, programs);
  const std::vector<offline::Object> objects = read_objects(wanted.links);

  // These checks come first, as a target may take hours.
  std::set<std::string> targets = attach_files(programs, wanted, objects);
  for (const offline::Target &target : wanted.targets)
    targets.insert(target.kind);
  if (!wanted.settings.hides_source) // A driver links the source with its objects at run time.
    targets.emplace(binary::target::device);
  refuse_unused_inputs(wanted.settings, objects, targets);

  std::vector<Output> outputs;
  const auto finish = [&](ModuleCompiler &compiler, ir::Program &program, bool has_targets) {
    if (has_targets)
      compiler.add_targets(program);
    decide_on_source(program, wanted.settings.hides_source);
    for (const offline::Object &object : objects) {
      program.dependencies.push_back(object.path);
      if (program.embeds_source && object.target == binary::target::device)
        program.binaries.push_back(
            {fs::path(object.path).filename(), object.bytes, object.is_recorded, true});
    }
  };
  for (ir::Module &module : modules) {
    ModuleCompiler compiler{module, wanted, objects, folder, outputs};
    compiler.join_builtins();
    for (ir::Program &program : module.programs) {
      for (ir::Kernel &kernel : program.kernels)
        if (kernel.builtin && wanted.settings.hides_source)
          kernel.builtin->tuned.clear(); // Tuned implementations are source too.
      if (!program.embeds_source)        // A network, or a built-in whose body is SPIR-V.
        continue;
      // With checks, only raw handles use the program itself, and its source will do for those.
      if (ir::Program *checked = program.checked_form.get()) {
        if (wanted.targets.empty() && !program.binaries.empty())
          refuse_or_note_unchecked_binaries(program, wanted.settings.hides_source);
        finish(compiler, *checked, true);
        llvm::append_range(program.dependencies, checked->dependencies);
      }
      finish(compiler, program, !program.checked_form || wanted.settings.hides_source);
    }
    drop_plans_without_code(module);
  }
  return {std::move(modules), std::move(outputs)};
}

} // namespace kernelbind::driver
