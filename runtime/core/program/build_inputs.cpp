#include "core/program/build_inputs.hpp"

#include "core/program/device_options.hpp"

namespace kernelbind {

std::string describe(const kb_program &program) {
  return *program.variant ? concat(program.file, " (", program.variant, ')') : program.file;
}

BuildInputs::BuildInputs(const kb_program &program, const Options &run_time_options,
                         const DeviceFacts &device)
    : name(describe(program)), options_text(run_time_options.text()) {
  const DeviceOptions on_device(program, run_time_options, device);
  const Options &options = on_device.all;
  has_other_options = on_device.has_other_options;
  selectors = on_device.selectors;
  if (program.extension)
    forms.emplace(program, options.prologue(), device);
  source = options.prologue() + joined(strings_of(program.source), "");
  // NVIDIA's compiler takes another vendor's attribute for an error.
  if (program.dialect != KB_DIALECT_STANDARD)
    source.insert(
        0, "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wunknown-attributes\"\n#endif\n");
  flags = options.flags();
  const std::string allowances =
      concat(on_device.has_other_macros ? "#define KB_OTHER_MACROS\n" : "",
             on_device.has_unforeseen_macros ? "#define KB_UNFORESEEN_MACROS\n" : "");
  for (const kb_check &check : std::span(program.checks, program.check_count))
    checks.push_back(allowances + joined(strings_of(check.text), ""));
}

} // namespace kernelbind
