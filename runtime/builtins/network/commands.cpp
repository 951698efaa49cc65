#include "builtins/network/commands.hpp"

#include "os/process.hpp"

#include <kernelbind/trace.h>

#include <algorithm>
#include <array>

namespace kernelbind::builtins {
namespace {

/// The core then checks every launch.
bool is_debugging() {
  const char *value = os::variable("KERNELBIND_DEBUG");
  return value && *value && std::string_view(value) != "0";
}

void widen(std::vector<uint64_t> &most, const std::vector<uint64_t> &bytes) {
  most.resize(std::max(most.size(), bytes.size()));
  for (size_t index = 0; index < bytes.size(); ++index)
    most[index] = std::max(most[index], bytes[index]);
}

cl_int set_argument(cl_kernel kernel, cl_uint index, const kb_parameter &parameter,
                    const kb_arg &arg) {
  return clSetKernelArg(kernel, index, is_buffer(parameter) ? sizeof(cl_mem) : parameter.size,
                        arg.value);
}

} // namespace

cl_int PreparedWeights::status() {
  const cl_int now = writing ? status_of(writing.get()) : CL_COMPLETE;
  if (now == CL_COMPLETE)
    writing.reset();
  return now;
}

void Commands::Arguments::fill(const kb_arg *given) {
  for (const Port &port : ports)
    values[port.argument] = given[port.parameter];
}

Commands::Commands(const NetworkTables &tables, const kb_plan &plan,
                   std::shared_ptr<const Schedule> its_schedule, Weights &weights,
                   std::shared_ptr<PreparedWeights> its_prepared, const Device &device,
                   cl_command_queue queue)
    : schedule(std::move(its_schedule)),
      prepared(its_prepared ? its_prepared : std::make_shared<PreparedWeights>()), tables_(tables),
      weights_(weights), binds_kernels_(is_plain(device) && !is_debugging()) {
  const std::vector<Schedule::Call> &calls = schedule->calls();
  std::vector<uint64_t> scratch_bytes, keep_bytes;
  for (const Schedule::Call &call : calls) {
    if (call.passes)
      widen(scratch_bytes, call.passes->scratch_bytes);
    if (call.passes && !call.prepares_once)
      widen(keep_bytes, call.passes->keep_bytes);
  }
  grow(slots_, {plan.slot_bytes, plan.slot_count}, queue);
  grow(scratch_, scratch_bytes, queue);
  grow(keep_, keep_bytes, queue);

  prepared->buffers.resize(calls.size());
  for (size_t index = 0; index < calls.size(); ++index) {
    const Schedule::Call &call = calls[index];
    if (!call.passes) {
      run_.push_back({&call, nullptr, arguments_of(*call.step)});
      continue;
    }
    std::vector<OwnBuffer> &keep = call.prepares_once ? prepared->buffers[index] : keep_;
    if (call.prepares_once)
      grow(keep, call.passes->keep_bytes, queue);
    add(call.prepares_once ? preparation_ : run_, call, call.passes->preparation, keep);
    add(run_, call, call.passes->launches, keep);
  }
}

Commands::Arguments Commands::arguments_of(const kb_step &step) const {
  Arguments arguments;
  for (const kb_operand &operand : tables_.operands_of(step)) {
    kb_arg value{&null_buffer, KB_IDENTITY_UNKNOWN};
    if (operand.kind == KB_OPERAND_SCALAR)
      value.value = &operand.value;
    else if (operand.kind == KB_OPERAND_CONSTANT)
      value = weights_.arg(operand.value);
    else if (operand.kind == KB_OPERAND_SLOT)
      value = slots_[operand.value].arg();
    else if (operand.kind == KB_OPERAND_PARAMETER)
      arguments.ports.push_back({static_cast<cl_uint>(arguments.values.size()), operand.value});
    arguments.values.push_back(value);
  }
  return arguments;
}

void Commands::add(std::vector<Command> &list, const Schedule::Call &call,
                   const std::vector<Launch> &launches, std::span<const OwnBuffer> keep) {
  const Arguments whole = arguments_of(*call.step);
  const OperandValues values{*call.passes, whole.values.data(), scratch_, keep};
  for (const Launch &launch : launches) {
    Arguments arguments;
    for (const Operand &operand : launch.operands) {
      if (operand.source == Operand::Source::argument)
        if (const kb_operand &given = call.step->operands[operand.index];
            given.kind == KB_OPERAND_PARAMETER)
          arguments.ports.push_back({static_cast<cl_uint>(arguments.values.size()), given.value});
      arguments.values.push_back(values.of(operand));
    }
    list.push_back({&call, &launch, std::move(arguments)});
  }
}

void Commands::check_buffers(const kb_arg *ports) const {
  for (const Schedule::Call &call : schedule->calls()) {
    if (!call.service)
      continue;
    Arguments arguments = arguments_of(*call.step);
    arguments.fill(ports);
    at_step(tables_, *call.step, [&] {
      call.service->builtin.check_buffers(call.route->shape, arguments.values.data(),
                                          call.service->device.context.get());
    });
  }
}

void Commands::enqueue_through_core(Command &command, kb_launch &how) {
  const Schedule::Call &call = *command.call;
  const kb_arg *args = command.arguments.values.data();
  if (command.launch) {
    how.global = command.launch->global;
    how.local = command.launch->local;
    check(kb_enqueue(command.launch->kernel, &how, args));
  } else if (call.service) {
    call.service->enqueue(*call.route, how, args);
  } else {
    weights_.load(how, call.step->operands[0].value, buffer_of(args[1]));
  }
}

void Commands::bind(Command &command, cl_command_queue queue) {
  const Launch &launch = *command.launch;
  const kb_kernel &row = *launch.kernel;
  // The core knows what to do in place of an empty launch.
  if (launch.global.dimensions == 0 ||
      std::ranges::count(std::span(launch.global.size, launch.global.dimensions), size_t{0}) != 0)
    return;
  Ref<cl_kernel> kernel = create_kernel(row, queue);
  for (cl_uint index = 0; index < row.parameter_count; ++index)
    check(set_argument(kernel.get(), index, row.parameters[index], command.arguments.values[index]),
          "clSetKernelArg");

  auto required = info<std::array<size_t, 3>>(
      KernelOn{kernel.get(), info<cl_device_id>(queue, CL_QUEUE_DEVICE)},
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required[0] == 0 && row.limits) // A binary may not say.
    std::ranges::copy(row.limits->required_size, required.begin());
  command.local = launch.local.dimensions != 0 || required[0] == 0
                      ? launch.local
                      : kb_range{launch.global.dimensions, {required[0], required[1], required[2]}};
  command.kernel = std::move(kernel);
}

cl_int Commands::enqueue_bound(const Command &command, const kb_launch &how) {
  for (const Arguments::Port &port : command.arguments.ports)
    if (const cl_int status = clSetKernelArg(command.kernel.get(), port.argument, sizeof(cl_mem),
                                             command.arguments.values[port.argument].value))
      return status;
  const kb_range &global = command.launch->global;
  return clEnqueueNDRangeKernel(
      how.queue, command.kernel.get(), global.dimensions, nullptr, global.size,
      command.local.dimensions != 0 ? command.local.size : nullptr, 0, nullptr, how.event);
}

void Commands::prepare(Chain &chain) {
  for (Command &command : preparation_)
    chain.add(&command == &preparation_.back(), [&](kb_launch &how) {
      at_step(tables_, *command.call->step, [&] { enqueue_through_core(command, how); });
    });
  if (!preparation_.empty())
    prepared->writing = chain.last;
}

void Commands::enqueue(Chain &chain, const kb_arg *ports, bool needs_event) {
  const bool is_traced = kb_is_tracing();
  weights_.begin_run();
  for (Command &command : run_) {
    const kb_step &step = *command.call->step;
    command.arguments.fill(ports);
    chain.add(step.kernel == KB_NO_KERNEL || (needs_event && &command == &run_.back()),
              [&](kb_launch &how) {
                // The core bridges events of other contexts, and minds those that have failed.
                if (command.is_checked && command.kernel && how.wait_count == 0 && !is_traced) {
                  if (const cl_int status = enqueue_bound(command, how))
                    fail(status, "at ", step.label, ": the driver refused a launch of '",
                         command.launch->kernel->wrapper_name, "'");
                  return;
                }
                at_step(tables_, step, [&] {
                  if (binds_kernels_ && command.launch && !command.is_checked)
                    bind(command, how.queue);
                  enqueue_through_core(command, how);
                  command.is_checked = true;
                });
              });
  }
}

} // namespace kernelbind::builtins
