#include "core/launch/uses.hpp"

#include "core/device/events.hpp"
#include "core/launch/arguments.hpp"
#include "core/launch/debug.hpp"
#include "core/launch/partners.hpp"
#include "core/program/tables.hpp"

namespace kernelbind::debug {
namespace {

struct UsedArgument {
  const kb_parameter *parameter;
  cl_mem memory;
  bool writes;
  std::string name;

  order::Use use() const { return {memory, writes, name}; }
};

/// The modes are those of generation. Run-time options can widen them, but only by a guess.
std::vector<UsedArgument> used_arguments(const kb_kernel &kernel, const kb_arg *args) {
  std::vector<UsedArgument> used;
  for (cl_uint index = 0; index < kernel.parameter_count; ++index) {
    const kb_parameter &parameter = kernel.parameters[index];
    const kb_arg &arg = args[index];
    if (!is_memory(parameter) || parameter.kind == KB_PARAMETER_PIPE || !arg.value ||
        arg.identity == KB_IDENTITY_SVM || !value_of<cl_mem>(arg))
      continue;
    used.push_back({&parameter, value_of<cl_mem>(arg), may_write(kernel, parameter),
                    describe_argument(kernel, index)});
  }
  return used;
}

/// The generator writes the word after the type's last `*`, if it has one.
bool is_restrict(const kb_parameter &parameter) {
  std::string_view rest = parameter.type;
  rest.remove_prefix(rest.rfind('*') + 1);
  while (!rest.empty()) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" )"));
    if (word == "restrict" || word == "__restrict")
      return true;
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return false;
}

void refuse_aliases(std::vector<UsedArgument> used) {
  std::erase_if(used, [](const UsedArgument &each) { return !is_restrict(*each.parameter); });
  for (const UsedArgument &written : used)
    for (const UsedArgument &other : used)
      if (written.writes && &written != &other &&
          order::Extent(written.use()).overlaps(order::Extent(other.use())))
        fail(CL_MEM_COPY_OVERLAP, written.name, " may be written, and ",
             written.memory == other.memory ? "is the same buffer as " : "overlaps ", other.name,
             ", but both are restrict");
}

} // namespace

void check_uses(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args,
                order::Command *command) {
  if (how.flags & KB_LAUNCH_UNCHECKED || order::Parts::is_inside())
    return;
  const std::vector<UsedArgument> used = used_arguments(kernel, args);
  // A server knows which of its arguments may overlap.
  if (!server_of(kernel))
    refuse_aliases(used);
  if (!command)
    return;
  std::vector<order::Use> uses;
  for (const UsedArgument &each : used)
    uses.push_back(each.use());
  command->refuse_mapped(uses);
  // Kernels that are joined by a channel can order their accesses through it.
  if (server_of(kernel) || !has_partners(kernel))
    command->declare(describe(kernel), uses);
}

void serve_checked(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args) {
  const std::shared_ptr<Queue> queue = find_queue(how.queue);
  const auto command = order::begin_command(*queue, event_list(how.wait, how.wait_count));
  if (!command)
    return check(server_of(kernel)->enqueue(&kernel, &how, args));
  check_uses(kernel, how, args, command.get());
  Ref<cl_event> done;
  kb_launch with_event = how;
  with_event.event = done.out();
  {
    const order::Parts parts;
    check(server_of(kernel)->enqueue(&kernel, &with_event, args));
  }
  command->note(done.get());
  command->forget_finished();
  if (how.event)
    *how.event = done.detach();
}

} // namespace kernelbind::debug
