#include "driver/driver.hpp"

namespace kernelbind::driver {
namespace {

namespace fs = std::filesystem;

/// A file's stem is part of its functions' names, in a unified module too.
void check_stems(const std::vector<std::string> &files) {
  std::map<std::string, std::string> by_stem;
  for (const std::string &file : files)
    if (const auto [first, fresh] = by_stem.emplace(fs::path(file).stem(), file); !fresh)
      throw std::runtime_error(
          fmt::format("'{}' and '{}' would both be named '{}'; rename one, or leave it out",
                      first->second, file, first->first));
}

/// Each file has flags of its own. The errors of all are printed.
std::vector<ir::Program> read_each(const MetaclRequest &request) {
  ReadSettings reading;
  reading.common.caller = frontend::Caller::MetaCl;
  reading.common.has_other_builds = true; // An FPGA takes any bitstream of the file's name.
  std::vector<ir::Program> programs;
  for (const std::string &file : request.files)
    try {
      reading.common.flags = request.flags.at(file);
      programs.push_back(std::move(read_programs({file}, reading).front()));
    } catch (const ParseError &) {
      continue;
    }
  if (programs.size() != request.files.size())
    throw ParseError();
  return programs;
}

} // namespace

std::vector<Output> generate_metacl(const MetaclRequest &request) {
  check_stems(request.files);
  const std::vector<ir::Program> programs = read_each(request);
  std::vector<Output> outputs;
  const auto add = [&](std::vector<emit::File> files) {
    for (emit::File &file : files)
      outputs.push_back({file.name, std::move(file.text), is_generated_source});
  };
  const auto add_module = [&](const std::string &name, std::span<const ir::Program> group) {
    const os::TimeLimit limit = limit_rendering(group);
    add(emit::metacl::render(name, group, request.style));
  };
  if (request.writes_shim)
    add(emit::metacl::render_shim());
  if (!request.unified_name.empty())
    add_module(request.unified_name, programs);
  else
    for (const ir::Program &program : programs)
      add_module(fs::path(program.file).stem(), {&program, 1});
  return outputs;
}

} // namespace kernelbind::driver
