// Bitstreams. The command lines are those of Intel's FPGA SDK for OpenCL Programming Guide, and of
// AMD's UG1393.
#include "offline/targets/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace kernelbind::offline {
namespace {

using Words = std::vector<std::string>;

/// Adds the program's source and those linked with it, and returns their names.
Words add_sources(Plan &plan, const Job &job) {
  const ir::Program &program = job.program;
  if (program.has_cpp())
    throw std::runtime_error(
        fmt::format("the target {} takes no C++ for OpenCL; use spirv or ptx for {}",
                    job.target.kind, program.file));
  if (job.makes_object)
    throw std::runtime_error(fmt::format("--object is not for the target {}; make the library with "
                                         "the vendor's tools, and name it with --link",
                                         job.target.kind));
  Words names;
  for (const ir::LinkedSource &linked : program.linked_sources) {
    names.push_back(fmt::format("{}_linked{}.cl", stem_of(program), names.size()));
    plan.files.push_back({names.back(), with_macros(program, linked.source), true});
  }
  // aoc names its project after the last file.
  names.push_back(stem_of(program) + ".cl");
  plan.files.push_back({names.back(), with_macros(program, program.source), true});
  return names;
}

/// Adds copies of the objects and libraries for the target, and returns their names.
Words add_objects(Plan &plan, const Job &job) {
  Words names;
  for (const Object &object : job.objects)
    if (object.target == job.target.kind) {
      names.push_back(fmt::format("linked{}{}", names.size(),
                                  std::filesystem::path(object.path).extension().string()));
      plan.files.push_back({names.back(), *object.bytes});
    }
  return names;
}

void add_inputs(Step &step, const Words &files) {
  step.command.insert(step.command.end(), files.begin(), files.end());
  step.inputs.insert(step.inputs.end(), files.begin(), files.end());
}

/// Empty if none is named. v++ then takes the card's default, which is not DDR on every card.
std::string bank_of(const Settings &settings, const ir::Kernel &kernel,
                    const ir::Parameter &parameter) {
  if (const auto named = settings.banks.find(kernel.name + '.' + parameter.name);
      named != settings.banks.end())
    return named->second;
  if (!parameter.buffer_location.empty())
    return parameter.buffer_location;
  // One bank for all lets any kernel be given any buffer.
  const auto others = settings.banks.find("");
  return others == settings.banks.end() ? "" : others->second;
}

/// An OpenCL kernel's pointers share one port unless v++ is told otherwise, and a port has one
/// bank.
bool needs_own_ports(const Settings &settings, const ir::Kernel &kernel) {
  std::set<std::string> banks;
  for (const ir::Parameter &parameter : kernel.parameters)
    if (ir::is_buffer(parameter.kind))
      banks.insert(bank_of(settings, kernel, parameter));
  return banks.size() > 1;
}

std::uint64_t units_of(const Settings &settings, const ir::Kernel &kernel) {
  if (const auto named = settings.compute_units.find(kernel.name);
      named != settings.compute_units.end())
    return named->second;
  const ir::Extent units = kernel.compute_units.value_or(ir::Extent{1, 1, 1});
  return units[0] * units[1] * units[2];
}

/// Compute units keep their default names, KERNEL_1 and up: versions of v++ differ in how a list of
/// names is written.
std::string connectivity(const Job &job) {
  std::string text = "[connectivity]\n";
  for (const ir::Kernel &kernel : job.program.kernels) {
    const std::uint64_t units = units_of(job.settings, kernel);
    text += fmt::format("nk={}:{}\n", kernel.name, units);
    for (std::uint64_t unit = 1; unit <= units; ++unit)
      for (const ir::Parameter &parameter : kernel.parameters)
        if (const std::string bank = bank_of(job.settings, kernel, parameter);
            ir::is_buffer(parameter.kind) && !parameter.name.empty() && !bank.empty())
          text += fmt::format("sp={}_{}.{}:{}\n", kernel.name, unit, parameter.name, bank);
  }
  return text;
}

/// The vendors' manuals name these macros.
std::optional<std::string> macro_if_used(const Job &job, std::string_view name) {
  if (with_macros(job.program, job.program.source).find(name) == std::string::npos)
    return "";
  return fmt::format("#ifndef {0}\n#define {0} 191\n#endif\n", name);
}

Plan plan_intel_fpga(const Job &job) {
  Plan plan;
  const Words sources = add_sources(plan, job);
  Step step{"compiling " + job.program.file + " to a bitstream",
            {tool(job.settings, "aoc", "aoc"), "-v"},
            {},
            stem_of(job.program) + ".aocx",
            "set up the Intel FPGA SDK for OpenCL, or give --tool aoc=PATH"};
  if (job.settings.board)
    step.command.push_back("-board=" + *job.settings.board);
  if (job.settings.hides_source) // Otherwise the .aocx holds the source.
    step.command.emplace_back("-g0");
  std::ranges::copy(plain_options(job.program), std::back_inserter(step.command));
  add_user_flags(step, job.settings, {"intel-fpga"});
  for (const std::string &object : add_objects(plan, job)) {
    if (object.ends_with(".aoclib"))
      step.command.emplace_back("-l");
    add_inputs(step, {object});
  }
  add_inputs(step, sources);
  step.command.insert(step.command.end(), {"-o", step.output});
  plan.steps.push_back(std::move(step));
  return plan;
}

Plan plan_xilinx(const Job &job) {
  const ir::Program &program = job.program;
  // The other options of OpenCL only allow a compiler something, so they may be left out.
  if (std::ranges::count(program.options, "-cl-single-precision-constant") != 0)
    throw std::runtime_error(
        "v++ has no -cl-single-precision-constant; write the constants with f");
  if (program.kernels.empty())
    throw std::runtime_error(fmt::format("{} has no kernel for v++ to compile", program.file));

  Plan plan;
  const Words sources = add_sources(plan, job);
  const auto start = [&](std::string summary, const char *mode, std::string output) {
    Step step{std::move(summary),
              {tool(job.settings, "v++", "v++"), mode, "--platform"},
              {},
              std::move(output),
              "set up Vitis, or give --tool v++=PATH"};
    Settings platform; // It may be the path of an .xpfm file.
    platform.flags = {{"", job.settings.platform.value_or("")}};
    add_user_flags(step, platform, {""});
    return step;
  };
  const auto finish = [&](Step step, const Words &inputs) {
    step.command.insert(step.command.end(), {"-o", step.output});
    add_inputs(step, inputs);
    plan.steps.push_back(std::move(step));
  };

  Words objects;
  for (const ir::Kernel &kernel : program.kernels) {
    objects.push_back(kernel.name + ".kernel.xo");
    Step step = start("compiling kernel " + kernel.name, "--compile", objects.back());
    step.command.insert(step.command.end(), {"--kernel", kernel.name});
    if (needs_own_ports(job.settings, kernel))
      step.command.insert(step.command.end(), {"--hls.max_memory_ports", kernel.name});
    add_user_flags(step, job.settings, {"xilinx", "xilinx-compile"});
    finish(std::move(step), sources);
  }
  std::ranges::copy(add_objects(plan, job), std::back_inserter(objects));

  plan.files.push_back({"connectivity.cfg", connectivity(job)});
  Step link =
      start("linking " + program.file + " to a bitstream", "--link", stem_of(program) + ".xclbin");
  link.command.emplace_back("--config");
  add_inputs(link, {"connectivity.cfg"});
  add_user_flags(link, job.settings, {"xilinx", "xilinx-link"});
  finish(std::move(link), objects);
  return plan;
}

void record_board(const Job &job, binary::Record &record) {
  record.board = job.settings.board.value_or("");
  record.is_emulation = std::ranges::any_of(job.settings.flags, [&](const auto &flag) {
    return flag.first == job.target.kind && flag.second == "-march=emulator";
  });
}

void record_platform(const Job &job, binary::Record &record) {
  record.board = std::filesystem::path(job.settings.platform.value_or("")).filename();
}

} // namespace

constinit const TargetKind intel_fpga_target{
    .name = binary::target::intel_fpga,
    .tools = "aoc",
    .flag_scopes = "intel-fpga",
    .object_endings = ".aoclib .aoco",
    .device_kind = "fpga",
    .platform = "Intel(R) FPGA",
    .plan = plan_intel_fpga,
    .is_slow = true,
    .joins_builtins = true,
    .own_macros = [](const Job &job) { return macro_if_used(job, "INTELFPGA_CL"); },
    .complete_record = record_board};

constinit const TargetKind xilinx_target{
    .name = binary::target::xilinx,
    .tools = "v++",
    .flag_scopes = "xilinx xilinx-compile xilinx-link",
    .object_endings = ".xo",
    .device_kind = "fpga",
    .platform = "Xilinx",
    .plan = plan_xilinx,
    .is_slow = true,
    .joins_builtins = true,
    .own_macros = [](const Job &job) { return macro_if_used(job, "__xilinx__"); },
    .complete_record = record_platform};

} // namespace kernelbind::offline
