#include "offline/compile.hpp"
#include "driver/driver.hpp"
#include "ir/digests.hpp"
#include "support/files.hpp"

#include <llvm/ADT/STLExtras.h>

namespace kernelbind::driver {
namespace {

namespace fs = std::filesystem;

/// A raw binary has no place for a mark, so a file beside it with its digest shows that it is ours.
void add_raw(std::vector<Output> &outputs, const std::string &path, std::string payload) {
  const std::string mark = path + ".kb.digest";
  const bool is_ours = fs::is_regular_file(path) && fs::is_regular_file(mark) &&
                       support::read_file(mark) == ir::digest_of(support::read_file(path));
  outputs.push_back({mark, ir::digest_of(payload), always});
  outputs.push_back({path, std::move(payload), is_ours ? always : never});
}

Output depfile_of(const std::string &path, const std::string &target,
                  const std::vector<std::string> &inputs) {
  std::string text = depfile_text(path, {target}, inputs);
  const bool has_same_rule = fs::is_regular_file(path) &&
                             support::read_file(path).starts_with(text.substr(0, text.find('\n')));
  return {path, std::move(text), has_same_rule ? always : never};
}

} // namespace

std::vector<Output> compile(const CompileRequest &request) {
  const BinarySettings &wanted = request.binaries;
  const ReadSettings reading =
      request.makes_object ? request.reading.without_kernels() : request.reading;
  std::vector<ir::Program> programs =
      link_sources(read_programs(request.files, reading), wanted.links, reading);
  ir::Program &program = programs.front();
  refuse_unknown_names(wanted.settings, std::array{&program});
  const std::vector<offline::Object> objects = read_objects(wanted.links);
  refuse_unused_inputs(wanted.settings, objects, {wanted.targets.front().kind});

  offline::Compiled compiled = offline::compile(
      {program, wanted.targets.front(), wanted.settings, objects, request.makes_object},
      request.output + ".work");
  if (wanted.settings.dry_run)
    return {};

  std::vector<Output> outputs;
  if (request.raw)
    add_raw(outputs, request.output, std::move(compiled.payload));
  else
    outputs.push_back({request.output, compiled.as_container(), is_recorded_binary});
  if (request.depfile) {
    llvm::append_range(program.dependencies, compiled.dependencies);
    for (const offline::Object &object : objects)
      program.dependencies.push_back(object.path);
    outputs.push_back(depfile_of(*request.depfile, request.output, program.dependencies));
  }
  return outputs;
}

} // namespace kernelbind::driver
