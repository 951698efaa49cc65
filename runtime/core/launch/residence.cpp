#include "core/launch/residence.hpp"

#include "core/program/module.hpp"
#include "core/trace/trace.hpp"
#include "support/immortal.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

struct Resident {
  std::weak_ptr<Build> build;
  std::string name;
  /// As in Program, and where that is used.
  std::weak_ptr<const Program> joined = {};
  std::string joined_file = {};
  const kb_module *module = nullptr;
  const Context *context = nullptr;

  /// Without lock(), which could leave the last reference to be released here.
  bool is(const std::shared_ptr<Build> &other) const {
    return !build.owner_before(other) && !other.owner_before(build);
  }

  /// Whether it is a joined binary that the kernel's program has too, built or not.
  bool has_member(const kb_kernel &kernel, const Context &in) const {
    const kb_program_extension *forms = kernel.module->programs[kernel.program].extension;
    return !joined.expired() && module == kernel.module && context == &in && forms &&
           std::ranges::count(std::span(forms->binaries, forms->binary_count), joined_file,
                              &kb_binary::file) != 0;
  }
};

using Residents = std::map<cl_device_id, Resident>;

} // namespace

bool is_reconfigurable(const DeviceFacts &device) {
  return std::string_view(device.kind) == "fpga";
}

void note_resident(const Queue &queue, const std::shared_ptr<Build> &build,
                   const kb_kernel &kernel) {
  Resident previous;
  std::string name;
  const Program &program = build->program(queue.handle());
  {
    const Locked<Residents> residents;
    Resident &resident = (*residents)[queue.device().id];
    if (resident.is(build) || (program.joined && resident.has_member(kernel, queue.context())))
      return;
    name = program.joined ? program.joined_file : describe(kernel.module->programs[kernel.program]);
    previous = std::exchange(resident, {build, name, program.joined, program.joined_file,
                                        kernel.module, &queue.context()});
  }

  trace::Span span("reconfigure", "reconfigure for " + name, queue.handle());
  span.note("device", queue.device().name);
  span.note("from", previous.name.empty() ? "nothing" : previous.name);
  span.note("to", name);
}

} // namespace kernelbind

cl_int kb_would_reconfigure(const kb_kernel *kernel, cl_command_queue queue, cl_bool *would) {
  return kb_would_reconfigure_with(kernel, nullptr, queue, would);
}

cl_int kb_would_reconfigure_with(const kb_kernel *kernel, const kb_option_set *options,
                                 cl_command_queue queue, cl_bool *would) {
  using namespace kernelbind;
  return guard_kernel(kernel, [&] {
    require(would, "the place for the answer");
    const auto state = find_queue(queue);
    *would = CL_FALSE;
    if (is_reconfigurable(state->device())) {
      const auto build = find_build(as_launched(*kernel, options), options, *state);
      const Resident resident = (*Locked<Residents>())[state->device().id];
      *would = !resident.is(build) && !resident.has_member(*kernel, state->context());
    }
  });
}
