#include "offline/compile.hpp"
#include "emit/interface.hpp"
#include "tool/binaries.hpp"
#include "tool/commands.hpp"
#include "tool/read_programs.hpp"

#include <fmt/format.h>

namespace kernelbind::tool {
namespace {

namespace fs = std::filesystem;

bool always(std::string_view) { return true; }
bool never(std::string_view) { return false; }

void check_usage(const Options &options) {
  if (options.files.empty())
    throw UsageError("no kernel file is given");
  if (options.files.size() > 1 && !options.binaries.makes_object)
    throw UsageError("compile takes one kernel file; give the others with --link");
  if (options.binaries.targets.size() != 1)
    throw UsageError("compile takes one --target");
  if (options.variants.size() > 1)
    throw UsageError("compile takes at most one --variant");
  if (!options.output)
    throw UsageError("compile needs -o and the file to write");
  if (options.binaries.raw && options.output->ends_with(binary::container_extension))
    throw UsageError(fmt::format("the ending {} is for binaries with a record, and not for --raw",
                                 binary::container_extension));
  options.binaries.check();
}

/// A raw binary has no place for a mark, so its digest in a file beside it shows whose it is.
void add_raw(std::vector<Output> &outputs, const std::string &path, std::string payload) {
  const std::string mark = path + ".kb.digest";
  const bool is_ours = fs::is_regular_file(path) && fs::is_regular_file(mark) &&
                       offline::read_file(mark) == emit::digest_of(offline::read_file(path));
  outputs.push_back({mark, emit::digest_of(payload), always});
  outputs.push_back({path, std::move(payload), is_ours ? always : never});
}

void add_depfile(std::vector<Output> &outputs, const Options &options,
                 const std::vector<std::string> &inputs) {
  std::string text = depfile_text(*options.depfile, {*options.output}, inputs);
  const bool has_same_rule =
      fs::is_regular_file(*options.depfile) &&
      offline::read_file(*options.depfile).starts_with(text.substr(0, text.find('\n')));
  outputs.push_back({*options.depfile, std::move(text), has_same_rule ? always : never});
}

} // namespace

int run_compile(const Options &options) {
  check_usage(options);
  Options first = options;
  first.files.resize(1);
  first.binaries.links.insert(first.binaries.links.begin(), options.files.begin() + 1,
                              options.files.end());
  if (options.binaries.makes_object)
    first.compiler_flags.emplace_back("-w"); // It needs no kernel.
  auto programs = read_programs(first);
  if (!programs || !add_linked_sources(first, *programs))
    return 1;
  ir::Program *const program = &programs->front();
  const BinaryOptions &wanted = first.binaries;
  wanted.check_names({&program, 1});

  const std::vector<offline::Object> objects = read_objects(first);
  offline::Compiled compiled = offline::compile(
      {*program, wanted.targets.front(), wanted.settings, objects, wanted.makes_object},
      *options.output + ".work");
  if (wanted.settings.dry_run)
    return 0;

  std::vector<Output> outputs;
  if (wanted.raw)
    add_raw(outputs, *options.output, std::move(compiled.payload));
  else
    outputs.push_back({*options.output, compiled.as_container(), is_recorded_binary});
  if (options.depfile) {
    std::vector<std::string> inputs = program->dependencies;
    inputs.insert(inputs.end(), compiled.dependencies.begin(), compiled.dependencies.end());
    for (const offline::Object &object : objects)
      inputs.push_back(object.path);
    add_depfile(outputs, options, inputs);
  }
  write_outputs(outputs);
  return 0;
}

} // namespace kernelbind::tool
