#include "metacl/command.hpp"

#include "frontend/compile_database.hpp"
#include "metacl/render.hpp"
#include "tool/outputs.hpp"
#include "tool/read_programs.hpp"

#include <fmt/format.h>
#include <kernelbind/base.h>

#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>
#include <map>

namespace kernelbind::metacl {
namespace {

namespace fs = std::filesystem;

/// The frontend has OpenCL's declarations built in, so their header need not be read.
std::vector<std::string> without_opencl_header(const std::vector<std::string> &flags) {
  std::vector<std::string> kept;
  for (const std::string &flag : flags) {
    const std::size_t equals = flag.starts_with("--include=") ? flag.find('=') : std::string::npos;
    if (flag == "--include" || equals != std::string::npos)
      kept.emplace_back("-include");
    if (flag != "--include")
      kept.push_back(flag.substr(equals + 1));
    if (kept.size() >= 2 && kept.end()[-2] == "-include" &&
        fs::path(kept.back()).filename() == "opencl-c.h")
      kept.resize(kept.size() - 2);
  }
  return kept;
}

std::optional<ir::Program> read_program(const Options &options, const std::string &file) {
  std::vector<std::string> flags = options.flags_before;
  for (const auto &more :
       {options.flags ? *options.flags : frontend::recorded_flags(file, options.build_path),
        options.flags_after})
    flags.insert(flags.end(), more.begin(), more.end());

  tool::Options request;
  request.files = {file};
  request.compiler_flags = without_opencl_header(flags);
  auto programs = tool::read_programs(request, frontend::Caller::MetaCl);
  return programs ? std::optional(std::move(programs->front())) : std::nullopt;
}

bool is_generated(std::string_view text) { return text.starts_with(emit::generated_mark); }

void write(const std::vector<emit::File> &files) {
  std::vector<tool::Output> outputs;
  for (const emit::File &file : files)
    outputs.push_back({file.name, file.text, is_generated});
  tool::write_outputs(outputs);
  // A makefile names these as targets, which must end up newer than the kernels.
  for (const emit::File &file : files)
    utimensat(AT_FDCWD, file.name.c_str(), nullptr, 0);
}

/// A file's stem is part of its functions' names, in a unified module too.
void check_stems(const std::vector<std::string> &files) {
  std::map<std::string, std::string> by_stem;
  for (const std::string &file : files)
    if (const auto [first, fresh] = by_stem.emplace(fs::path(file).stem(), file); !fresh)
      throw std::runtime_error(
          fmt::format("'{}' and '{}' would both be named '{}'; rename one, or leave it out",
                      first->second, file, first->first));
}

int generate(const Options &options) {
  if (options.files.empty())
    throw tool::UsageError("no kernel file is given");
  check_stems(options.files);
  std::vector<ir::Program> programs;
  for (const std::string &file : options.files)
    if (std::optional<ir::Program> program = read_program(options, file))
      programs.push_back(std::move(*program));
  if (programs.size() != options.files.size())
    return 1;

  std::vector<emit::File> files = options.writes_shim ? render_shim() : std::vector<emit::File>();
  const auto add = [&](const std::string &name, std::span<const ir::Program> group) {
    const support::TimeLimit limit = tool::limit_rendering(group);
    for (emit::File &file : render(name, group, options.style))
      files.push_back(std::move(file));
  };
  if (!options.unified_name.empty())
    add(options.unified_name, programs);
  else
    for (const ir::Program &program : programs)
      add(fs::path(program.file).stem(), {&program, 1});
  write(files);
  return 0;
}

} // namespace

int run(std::span<const char *const> arguments) {
  const Options options = parse_arguments(arguments);
  if (options.help)
    fmt::print("{}", help_text());
  else if (options.version)
    fmt::print("metaCL (kernelbind {})\n", kb_version());
  else
    return generate(options);
  return 0;
}

} // namespace kernelbind::metacl
