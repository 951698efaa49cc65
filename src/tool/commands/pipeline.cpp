// The commands that run the pipeline: generation, `inspect`, `compile`, `onnx` and `sycl`.
#include "offline/targets/targets.hpp"
#include "os/command.hpp"
#include "tool/commands/commands.hpp"

namespace kernelbind::tool {
namespace {

/// Refuses what no target would use, and a target that lacks what it needs.
void check_binary_options(const Options &options) {
  namespace target = binary::target;
  const driver::BinarySettings &wanted = options.binaries;
  const offline::Settings &settings = wanted.settings;
  const auto need = [&](bool given, std::string_view option, std::string_view kind) {
    if (given && !wanted.has_target(kind))
      throw UsageError(fmt::format("{} needs --target {}", option, kind));
  };
  need(settings.board.has_value(), "--board", target::intel_fpga);
  need(settings.platform.has_value(), "--platform", target::xilinx);
  need(!settings.banks.empty(), "--bank", target::xilinx);
  need(!settings.compute_units.empty(), "--compute-units", target::xilinx);
  for (const auto &[scope, flag] : settings.flags)
    for (const offline::TargetKind *kind : offline::target_kinds)
      need(wanted.files.empty() && scope.starts_with(kind->name), "--target-flag " + scope,
           kind->name);
  if (wanted.has_target(target::xilinx) && !settings.platform)
    throw UsageError("--target xilinx needs --platform");
  if (wanted.folder && wanted.embed)
    throw UsageError("--binary-dir needs --no-embed");
  if (options.raw && options.makes_object)
    throw UsageError("--raw is not for an object, which --link knows by its record");
  if (wanted.targets.empty() && wanted.files.empty() && (settings.hides_source || !wanted.embed))
    throw UsageError(
        fmt::format("{} needs --target or --binary", wanted.embed ? "--no-source" : "--no-embed"));
}

void check_compile_options(const Options &options) {
  if (options.files.empty())
    throw UsageError("no kernel file is given");
  if (options.files.size() > 1 && !options.makes_object && !options.reading.concatenates)
    throw UsageError(
        "compile takes one kernel file; give the others with --link, or pass --concatenate");
  if (options.binaries.targets.size() != 1)
    throw UsageError("compile takes one --target");
  if (options.reading.variants.size() > 1)
    throw UsageError("compile takes at most one --variant");
  if (!options.output)
    throw UsageError("compile needs -o and the file to write");
  if (options.raw && options.output->ends_with(binary::container_extension))
    throw UsageError(fmt::format("the ending {} is for binaries with a record, and not for --raw",
                                 binary::container_extension));
  check_binary_options(options);
}

int write_modules(const Options &options, const std::vector<std::string> &kernel_files,
                  const std::vector<std::string> &models) {
  check_binary_options(options);
  // With no parses side by side, the generated text can have the memory of Clang's tree.
  if (kernel_files.size() == 1 && options.reading.variants.size() <= 1 && models.empty())
    os::share_one_heap();
  const std::vector<driver::Output> outputs = driver::generate(
      {kernel_files, models, options.builtins, options.registries, options.reading, options.models,
       options.binaries, options.modules, options.output.value_or(""), options.depfile});
  if (options.modules.headers_only)
    driver::remove_outdated_tables(outputs);
  driver::write_outputs(outputs);
  return 0;
}

} // namespace

int run_generate(const Options &options) {
  if (options.files.empty() && options.builtins.empty())
    throw UsageError("no kernel file is given");
  if (options.reading.is_checked && options.reading.common.signatures_only)
    throw UsageError("--checked needs the bodies that --signatures-only passes over");
  std::vector<std::string> kernel_files, models;
  for (const std::string &file : options.files)
    (is_onnx_file(file) ? models : kernel_files).push_back(file);
  if (models.empty() && (!options.models.dimensions.empty() || options.models.memory_budget))
    throw UsageError("--dimension and --memory-budget are for a .onnx file, and none is given");
  if (models.empty() && options.precision)
    throw UsageError("--precision is for a .onnx file, and none is given");
  return write_modules(options, kernel_files, models);
}

int run_inspect(const Options &options) {
  if (options.files.empty())
    throw UsageError("inspect needs a kernel file");
  fmt::print("{}", driver::inspect(options.files, options.reading, options.json));
  return 0;
}

int run_compile(const Options &options) {
  check_compile_options(options);
  driver::BinarySettings binaries = options.binaries;
  const auto linked =
      options.reading.concatenates ? options.files.end() : options.files.begin() + 1;
  binaries.links.insert(binaries.links.begin(), linked, options.files.end());
  driver::write_outputs(driver::compile({{options.files.begin(), linked},
                                         options.reading,
                                         binaries,
                                         options.makes_object,
                                         options.raw,
                                         *options.output,
                                         options.depfile}));
  return 0;
}

int run_sycl(const Options &options) {
  if (options.files.size() != 1)
    throw UsageError(fmt::format("sycl takes one source file, not {}", options.files.size()));
  check_binary_options(options);
  driver::write_outputs(driver::generate_sycl({options.files.front(), options.flag_files,
                                               options.reading, options.binaries, options.modules,
                                               options.output.value_or(""), options.depfile}));
  return 0;
}

int run_onnx(const Options &options) {
  if (options.files.size() != 1)
    throw UsageError(fmt::format("onnx takes one model, not {}", options.files.size()));
  if (!options.check &&
      (options.device || options.relative_tolerance || options.absolute_tolerance))
    throw UsageError("--device, --rtol and --atol go with --check");
  if (!options.check && options.is_strict)
    throw UsageError("--strict goes with --check");
  if (!options.check && !options.prints_plan)
    return write_modules(options, {}, options.files);

  const driver::ModelCheck check{options.prints_plan,
                                 options.check,
                                 options.is_strict,
                                 {options.relative_tolerance, options.absolute_tolerance},
                                 options.device};
  if (!driver::check_model(options.files.front(), options.models, options.registries, check))
    return 1;
  const bool writes = options.output || options.modules.name || options.depfile;
  return writes ? write_modules(options, {}, options.files) : 0;
}

} // namespace kernelbind::tool
