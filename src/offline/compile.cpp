#include "offline/compile.hpp"

#include "ir/digests.hpp"
#include "offline/checks.hpp"
#include "offline/plan/execute.hpp"
#include "offline/plan/inputs.hpp"
#include "offline/targets/targets.hpp"

#include <fmt/format.h>

namespace kernelbind::offline {
namespace {

binary::Record record_of(const Job &job) {
  binary::Record record;
  record.target = job.target.kind;
  record.is_object = job.makes_object;
  record.file = job.program.file;
  record.variant = job.program.variant;
  record.source_digest = ir::source_digest(job.program);
  record.linked_digest = linked_digest(job.objects, record.target);
  record.flags_digest = flags_digest(job.settings, record.target);
  record.kernels = recorded_kernels(job.program);
  return record;
}

Compiled run_compiler(const Job &job, const std::filesystem::path &work_folder) {
  Compiled compiled{record_of(job), {}, {}};
  const TargetKind &kind = *find_target_kind(job.target.kind);
  if (kind.complete_record)
    kind.complete_record(job, compiled.record);
  if (!kind.plan) {
    if (job.settings.dry_run)
      fmt::print("# {} is built by the driver of the device '{}'\n", job.program.file,
                 job.target.selector);
    else
      compiled.payload = build_with_driver(job, compiled.record);
    return compiled;
  }

  const Plan plan = kind.plan(job);
  for (const Step &step : plan.steps)
    for (const std::string &input : step.inputs)
      if (std::filesystem::path(input).is_absolute())
        compiled.dependencies.push_back(input);
  if (job.settings.dry_run) {
    fmt::print("{}", describe(plan, kind.is_slow ? work_folder.string() : "a temporary folder"));
    return compiled;
  }
  if (!job.makes_object)
    refuse_other_interfaces(job);
  compiled.payload = kind.is_slow ? run_changed_steps(plan, work_folder) : run_all_steps(plan);
  if (kind.check_binary && !job.makes_object)
    kind.check_binary(job, compiled.payload);
  return compiled;
}

} // namespace

std::vector<binary::KernelInterface> recorded_kernels(const ir::Program &program) {
  std::vector<binary::KernelInterface> kernels;
  for (const ir::Interface &kernel : ir::interfaces_of(program))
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
