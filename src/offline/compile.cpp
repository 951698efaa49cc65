#include "offline/compile.hpp"

#include "ir/digests.hpp"
#include "offline/checks.hpp"
#include "offline/plan/device_options.hpp"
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
  record.member_digests = fmt::to_string(fmt::join(job.program.member_digests, ","));
  record.linked_digest = linked_digest(job.objects, record.target);
  record.flags_digest = flags_digest(job.settings, record.target);
  record.kernels = recorded_kernels(job.program);
  return record;
}

Compiled run_compiler(const Job &given, const std::filesystem::path &work_folder) {
  Compiled compiled{record_of(given), {}, {}};
  const TargetKind &kind = *find_target_kind(given.target.kind);
  if (kind.complete_record)
    kind.complete_record(given, compiled.record);
  if (!kind.plan) {
    if (given.settings.dry_run)
      fmt::print("# {} is built by the driver of the device '{}'\n", given.program.file,
                 given.target.selector);
    else
      compiled.payload = build_with_driver(given, compiled.record);
    return compiled;
  }

  const TargetDevices devices{std::string(kind.device_kind), compiled.record.board,
                              std::string(kind.platform)};
  compiled.record.selectors = selectors_for(given.program, devices);
  const ir::Program program = with_options_for(given.program, devices, kind.name);
  const Job job{program, given.target, given.settings, given.objects, given.makes_object};
  if (!compiled.record.selectors.empty() && !job.makes_object)
    refuse_changes_by_options(job);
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
