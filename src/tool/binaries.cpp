#include "tool/binaries.hpp"

#include "emit/names.hpp"
#include "offline/attach.hpp"
#include "offline/compile.hpp"
#include "offline/inputs.hpp"
#include "tool/read_programs.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <functional>
#include <set>

namespace kernelbind::tool {
namespace {

namespace fs = std::filesystem;

bool is_source(const std::string &path) {
  const std::string ending = llvm::StringRef(fs::path(path).extension().native()).lower();
  return ending == ".cl" || ending == ".clcpp" || ending == ".c" || ending == ".ocl";
}

void append(std::vector<std::string> &list, const std::vector<std::string> &more) {
  list.insert(list.end(), more.begin(), more.end());
}

void trust_const_safe_functions(const ir::Program &linked, ir::Program &program) {
  for (const std::string &function : linked.const_safe_functions)
    program.outside_functions.erase(function);
  for (ir::Kernel &kernel : program.kernels)
    for (ir::Parameter &parameter : kernel.parameters)
      if (parameter.awaits_links && program.outside_functions.empty())
        parameter.access = ir::Access::Read;
}

/// [MODULE.]FILE[.VARIANT].TARGET, since the binaries of many modules share a folder.
std::string binary_stem(const ir::Module &module, const ir::Program &program,
                        const offline::Target &target) {
  std::string stem = offline::stem_of(program);
  if (const std::string outer = emit::module_name(module.name + ".cl"); outer != stem)
    stem.insert(0, outer + '.');
  return fmt::format("{}.{}{}{}", stem, program.variant, program.variant.empty() ? "" : ".",
                     target.slug());
}

void add_targets(const Options &options, const ir::Module &module, ir::Program &program,
                 std::span<const offline::Object> objects, std::vector<Output> &outputs) {
  const BinaryOptions &wanted = options.binaries;
  const fs::path folder = options.output.value_or("");
  for (const offline::Target &target : wanted.targets) {
    const std::string stem = binary_stem(module, program, target);
    const offline::Compiled compiled =
        offline::compile({program, target, wanted.settings, objects}, folder / (stem + ".work"));
    append(program.dependencies, compiled.dependencies);
    ir::Binary &entry = program.binaries.emplace_back();
    entry.file = stem + std::string(binary::container_extension);
    entry.is_recorded = true;
    if (wanted.embed) {
      entry.bytes = std::make_shared<const std::string>(compiled.as_container());
      continue;
    }
    entry.linked_digest = compiled.record.linked_digest;
    entry.flags_digest = compiled.record.flags_digest;
    outputs.push_back({fs::path(wanted.folder.value_or(folder)) / entry.file,
                       compiled.as_container(), is_recorded_binary});
  }
}

/// Drivers compile no C++, so its source would be of no use to them.
void settle_source(const Options &options, ir::Program &program) {
  const auto is_cpp = [](const auto &unit) { return unit.language == ir::Language::Cpp; };
  const bool has_cpp = is_cpp(program) || std::ranges::any_of(program.linked_sources, is_cpp);
  const bool hides = options.binaries.settings.hides_source;
  program.embeds_source = !hides && !has_cpp;
  if (program.embeds_source || !program.binaries.empty() || program.kernels.empty())
    return;
  if (hides)
    throw std::runtime_error(
        fmt::format("{}{}{} has no binary, so with --no-source it could never run", program.file,
                    program.variant.empty() ? "" : " in variant ", program.variant));
  fmt::print(stderr,
             "kernelbind: warning: {} is C++ for OpenCL, and runs only from a binary; add "
             "--target spirv or --target ptx\n",
             program.file);
}

bool compiles_for(const Options &options, std::string_view target) {
  return std::ranges::count(options.binaries.targets, target, &offline::Target::kind) != 0;
}

std::vector<offline::Object> objects_of(const Options &options) {
  std::vector<offline::Object> objects;
  for (const std::string &path : options.binaries.links)
    if (!is_source(path))
      objects.push_back(offline::Object::read(path));
  return objects;
}

/// `targets` starts as those of the files of --binary.
void refuse_unused_inputs(const Options &options, std::span<const offline::Object> objects,
                          std::set<std::string> targets = {}) {
  for (const offline::Target &target : options.binaries.targets)
    targets.insert(target.kind);
  for (const auto &flag : options.binaries.settings.flags)
    if (std::ranges::none_of(targets, std::bind_front(offline::is_scope_of, flag.first)))
      throw UsageError(fmt::format(
          "--target-flag {} needs that --target, or a --binary that was compiled for it",
          flag.first));
  for (const offline::Object &object : objects) {
    const bool at_run_time = object.target == binary::target::device &&
                             options.command == Generate && !options.binaries.settings.hides_source;
    if (!at_run_time && !targets.contains(object.target))
      throw std::runtime_error(
          fmt::format("'{}' can be linked only into the target {}, which is not asked for",
                      object.path, object.target));
  }
}

/// A binary that was made elsewhere is held to the objects and flags that the command gives for its
/// target. Flags for a --target of the command are that one's alone.
void attach_files(const Options &options, const std::vector<ir::Program *> &programs,
                  std::span<const offline::Object> objects) {
  const offline::Settings &settings = options.binaries.settings;
  std::set<std::string> attached;
  const auto wanted_inputs = [&](const std::string &target) {
    attached.insert(target);
    const bool has_flags = !compiles_for(options, target) &&
                           std::ranges::any_of(settings.flags, [&](const auto &flag) {
                             return offline::is_scope_of(flag.first, target);
                           });
    return offline::InputDigests{offline::linked_digest(objects, target),
                                 has_flags ? offline::flags_digest(settings, target) : ""};
  };
  for (const std::string &path : options.binaries.files) {
    offline::attach_binary(path, programs, options.binaries.embed, settings.hides_source,
                           wanted_inputs);
    if (fs::exists(path))
      programs.front()->dependencies.push_back(path);
  }
  if (!attached.empty())
    for (const offline::Flag &flag : offline::flags_of(settings, offline::flag_scopes))
      if (!flag.file.empty())
        programs.front()->dependencies.push_back(flag.file);
  refuse_unused_inputs(options, objects, attached);
}

} // namespace

bool is_recorded_binary(std::string_view content) { return binary::is_container("", content); }

bool add_linked_sources(const Options &options, std::vector<ir::Program> &programs) {
  Options reading = options;
  reading.files = options.binaries.links;
  std::erase_if(reading.files, std::not_fn(is_source));
  if (reading.files.empty())
    return true;
  reading.compiler_flags.emplace_back("-w"); // These files need no kernel.
  const auto sources = read_programs(reading);
  if (!sources)
    return false;
  for (ir::Program &program : programs)
    for (const ir::Program &source : *sources)
      if (source.variant == program.variant) {
        program.linked_sources.push_back({source.file, source.source, source.language});
        append(program.dependencies, source.dependencies);
        append(program.fixed_macros, source.fixed_macros);
        trust_const_safe_functions(source, program);
      }
  return true;
}

std::vector<offline::Object> read_objects(const Options &options) {
  std::vector<offline::Object> objects = objects_of(options);
  refuse_unused_inputs(options, objects);
  return objects;
}

void add_binaries(const Options &options, std::vector<ir::Module> &modules,
                  std::vector<Output> &outputs) {
  std::vector<ir::Program *> programs;
  for (ir::Module &module : modules)
    for (ir::Program &program : module.programs)
      if (program.kernels.empty() || !program.kernels[0].network)
        programs.push_back(&program);
  options.binaries.check_names(programs);
  const std::vector<offline::Object> objects = objects_of(options);

  // These first: they are quick to fail, and a target may take hours.
  attach_files(options, programs, objects);
  for (ir::Module &module : modules)
    for (ir::Program &program : module.programs) {
      for (ir::Kernel &kernel : program.kernels)
        if (kernel.builtin && options.binaries.settings.hides_source)
          kernel.builtin->tuned.clear(); // Tuned implementations are source too.
      if (!program.embeds_source)        // A network, or a built-in whose body is SPIR-V.
        continue;
      add_targets(options, module, program, objects, outputs);
      settle_source(options, program);
      for (const offline::Object &object : objects) {
        program.dependencies.push_back(object.path);
        if (program.embeds_source && object.target == binary::target::device)
          program.binaries.push_back({object.name(), object.bytes, object.is_recorded, true});
      }
    }
}

} // namespace kernelbind::tool
