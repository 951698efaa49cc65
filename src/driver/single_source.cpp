// A SYCL source's kernels become OpenCL C, which then takes the way of any kernel file.
#include "driver/checked.hpp"
#include "driver/driver.hpp"
#include "emit/binding/names.hpp"
#include "sycl/render.hpp"
#include "sycl/run_outliner.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

namespace kernelbind::driver {
namespace {

bool is_build_option(const std::string &flag) { return flag.starts_with("-cl-"); }

sycl::Outline outline_of(const SyclRequest &request, const std::string &name) {
  if (!llvm::sys::fs::is_regular_file(request.source))
    throw std::runtime_error(
        fmt::format("cannot read '{}': there is no such file", request.source));
  std::vector<std::string> flags;
  for (const std::string &file : request.flag_files)
    llvm::append_range(flags, sycl::read_flags(file));
  llvm::append_range(flags, request.reading.common.flags);
  std::optional<sycl::Outline> outline =
      sycl::run_outliner(request.source, request.folder / name, flags);
  if (!outline)
    throw ParseError();
  llvm::copy_if(flags, std::back_inserter(outline->build_options), is_build_option);
  llvm::append_range(outline->dependencies, request.flag_files);
  return std::move(*outline);
}

std::vector<ir::Program> read_outlined(const sycl::Outline &outline, const SyclRequest &request) {
  ReadSettings reading = request.reading;
  reading.common.flags = outline.build_options;
  reading.common.has_other_builds = request.binaries.may_change_macros();
  std::vector<std::string> files;
  for (const auto &[name, text] : outline.programs) {
    files.push_back(name);
    reading.common.memory_files[name] = text;
  }
  std::vector<ir::Program> programs = read_programs(files, reading);
  for (ir::Program &program : programs)
    program.dependencies.clear(); // They are not on the disk.
  if (reading.is_checked)
    add_checked_forms(programs, reading);
  return programs;
}

} // namespace

std::vector<Output> generate_sycl(const SyclRequest &request) {
  const std::string name = request.modules.name ? emit::identifier(*request.modules.name)
                                                : emit::module_name(request.source);
  sycl::Outline outline = outline_of(request, name);
  WithBinaries made{{{name, read_outlined(outline, request)}}, {}};
  if (!outline.kernels.empty()) // A target's options are given to all of its sources.
    made = add_binaries(std::move(made.modules), request.binaries, request.folder);
  if (request.binaries.settings.dry_run)
    return {};

  // Two sources of a program may have one name, and even the same kernels.
  const emit::Naming naming{
      "", request.modules.owner.empty() ? (request.folder / name).string() : request.modules.owner,
      ""};
  const ir::Module &module = made.modules.front();
  for (emit::File &file : sycl::render(outline, module, naming))
    made.outputs.push_back({(request.folder / file.name).string(), std::move(file.text),
                            file.name.ends_with(".bin") ? always : is_generated_source,
                            file.bytes});
  for (const ir::Program &program : module.programs)
    llvm::append_range(outline.dependencies, program.dependencies);
  if (const std::string stem = (request.folder / name).string(); request.depfile)
    made.outputs.push_back(
        {*request.depfile,
         depfile_text(*request.depfile, {stem + ".kernels.cpp", stem + ".sycl.cpp"},
                      outline.dependencies),
         is_generated_depfile});
  return std::move(made.outputs);
}

} // namespace kernelbind::driver
