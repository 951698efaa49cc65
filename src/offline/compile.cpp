#include "offline/compile.hpp"

#include "emit/interface.hpp"
#include "offline/driver.hpp"
#include "offline/execute.hpp"
#include "offline/inputs.hpp"
#include "offline/leaks.hpp"
#include "offline/target_macros.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace kernelbind::offline {
namespace {

namespace target = binary::target;

binary::Record record_of(const Job &job) {
  binary::Record record;
  record.target = job.target.kind;
  record.is_object = job.makes_object;
  record.file = job.program.file;
  record.variant = job.program.variant;
  record.source_digest = emit::source_digest(job.program);
  record.linked_digest = linked_digest(job.objects, record.target);
  record.flags_digest = flags_digest(job.settings, record.target);
  record.kernels = recorded_kernels(job.program);
  if (record.target == target::xilinx)
    record.board = std::filesystem::path(job.settings.platform.value_or("")).filename();
  if (record.target == target::intel_fpga) {
    record.board = job.settings.board.value_or("");
    record.is_emulation = llvm::any_of(job.settings.flags, [](const auto &flag) {
      return flag.first == target::intel_fpga && flag.second == "-march=emulator";
    });
  }
  return record;
}

Plan plan_of(const Job &job) {
  if (job.target.kind == target::spirv)
    return plan_spirv(job);
  if (job.target.kind == target::ptx)
    return plan_ptx(job);
  return job.target.kind == target::xilinx ? plan_xilinx(job) : plan_intel_fpga(job);
}

Compiled run_compiler(const Job &job, const std::filesystem::path &work_folder) {
  Compiled compiled{record_of(job), {}, {}};
  if (job.target.kind == target::device) {
    if (job.settings.dry_run)
      fmt::print("# {} is built by the driver of the device '{}'\n", job.program.file,
                 job.target.selector);
    else
      compiled.payload = compile_with_driver(job, compiled.record);
    return compiled;
  }

  const Plan plan = plan_of(job);
  for (const Step &step : plan.steps)
    for (const std::string &input : step.inputs)
      if (std::filesystem::path(input).is_absolute())
        compiled.dependencies.push_back(input);
  if (!job.settings.dry_run && !job.makes_object)
    refuse_other_interfaces(job);
  if (job.settings.dry_run) {
    fmt::print("{}",
               describe(plan, job.target.is_fpga() ? work_folder.string() : "a temporary folder"));
  } else if (job.target.is_fpga()) {
    compiled.payload = run_what_changed(plan, work_folder);
  } else {
    compiled.payload = run_afresh(plan);
    if (!job.makes_object)
      refuse_undefined_functions(job, compiled.payload);
  }
  return compiled;
}

} // namespace

std::vector<binary::KernelInterface> recorded_kernels(const ir::Program &program) {
  std::vector<binary::KernelInterface> kernels;
  for (const emit::Interface &kernel : emit::interfaces_of(program))
    kernels.push_back({kernel.name, kernel.digest, kernel.parameters});
  return kernels;
}

Compiled compile(const Job &job, const std::filesystem::path &work_folder) {
  Compiled compiled = run_compiler(job, work_folder);
  if (job.settings.hides_source)
    refuse_source_within(job.program, compiled.payload, "the binary for " + job.target.kind);
  return compiled;
}

} // namespace kernelbind::offline
