#include "core/launch/launcher.hpp"

#include "core/device/banks.hpp"
#include "core/device/watch.hpp"
#include "core/launch/bound.hpp"
#include "core/launch/debug.hpp"
#include "core/launch/local_memory.hpp"
#include "core/launch/partners.hpp"
#include "core/launch/residence.hpp"
#include "core/launch/uses.hpp"
#include "core/program/module.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind {
namespace {

std::shared_ptr<Build> checked_build(const kb_kernel &kernel, const kb_option_set *options,
                                     const Queue &queue, bool debug) {
  std::shared_ptr<Build> build = find_build(kernel, options, queue);
  if (debug)
    debug::check_device(kernel, queue.device());
  return build;
}

std::optional<cl_long> local_room(const kb_kernel &kernel, cl_ulong own, const DeviceFacts &device,
                                  bool debug) {
  const auto pointers = std::ranges::count(std::span(kernel.parameters, kernel.parameter_count),
                                           KB_PARAMETER_LOCAL, &kb_parameter::kind);
  const auto reported = static_cast<cl_long>(device.local_memory_bytes);
  cl_long room = reported;
  if (const auto limit = debug ? device.local_memory_bytes : fatal_local_limit(device))
    room = std::min(room, static_cast<cl_long>(*limit - own));
  if (pointers * reported <= room)
    return std::nullopt;
  return room;
}

bool drops_an_argument(const Driver &driver, const kb_kernel &kernel) {
  return driver.drops_arguments ||
         (driver.drops_buffer_images &&
          std::ranges::count(std::span(kernel.parameters, kernel.parameter_count),
                             CL_MEM_OBJECT_IMAGE1D_BUFFER, &kb_parameter::image_type) != 0);
}

struct PendingLaunch {
  PendingLaunch(std::shared_ptr<Build> of, const kb_kernel &kernel, const kb_arg *args)
      : build(std::move(of)), arguments(kernel, args) {}

  /// Keeps a device that holds one program from switching, until the arguments too are released.
  std::shared_ptr<Build> build;
  kb_bound arguments;
};

} // namespace

Launcher::Launcher(const kb_kernel &kernel, cl_command_queue queue, const kb_option_set *options)
    : kernel_(&kernel), given_queue_(queue), options_(options ? options->use() : nullptr),
      queue_(find_queue(queue)), queue_handle_(queue_->handle()), debug_(is_debug_set()),
      build_(checked_build(kernel, options, *queue_, debug_)),
      handle_(build_->create_kernel(kernel, queue_handle_)),
      rules_(kernel, handle_.get(), queue_->device().id,
             build_->program(queue_handle_).has_generated_sizes),
      arguments_(kernel, handle_.get(), queue_->device()),
      own_local_bytes_(own_local_bytes(kernel, handle_.get(), queue_->device())),
      local_room_(local_room(kernel, own_local_bytes_, queue_->device(), debug_)),
      has_partners_(has_partners(kernel)), reconfigures_(is_reconfigurable(queue_->device())),
      keeps_arguments_(drops_an_argument(queue_->device().driver, kernel)),
      bounds_(bounds_check(kernel, *build_, rules_)) {
  choose_paths();
}

void Launcher::choose_paths() {
  const bool is_general = debug_ || local_room_ || !rules_.is_free() || reconfigures_ ||
                          has_partners_ || keeps_arguments_ || has_indirect_svm_;
  own_extras_ = is_general ? 1 : bounds_ ? checks_bounds : 0;
  packed_kernel = !is_general && arguments_.takes_packed() ? kernel_ : nullptr;
  packed_queue = given_queue_;
}

bool Launcher::is_stale() const {
  return build_->retired || queue_->retired || (!given_queue_ && !queue_->is_default);
}

std::optional<Submission> Launcher::enqueue(const kb_launch &how, const kb_arg *args) {
  const Ordering ordering = ordering_of(how, needs_event_);
  const Geometry geometry = rules_.resolve(how);
  std::optional<Submission> submission;
  if (!is_populated(geometry.global)) {
    submit_nothing(*queue_, ordering, kernel_->wrapper_name);
    return submission;
  }

  submission.emplace(*queue_, ordering);
  if (has_partners_)
    refuse_deadlock(*kernel_, *queue_, how);
  if (geometry.offset.dimensions != 0)
    build_->check_offset(geometry.offset);
  if (debug_) {
    debug::check_arguments(*kernel_, args, *queue_);
    debug::check_uses(*kernel_, how, args, submission->order());
  }
  // The last launch's indirect memory may have been freed, and drivers refuse an empty list of it,
  // so only a new cl_kernel forgets it.
  if (has_indirect_svm_ && how.indirect_count == 0)
    start_over(args);
  else if (queue_->device().driver.binds_buffers_late)
    set_arguments_in_banks(args);
  else
    set_arguments(args);
  if (how.indirect_count != 0)
    set_indirect_svm(how);
  if (local_room_)
    check_local_memory();
  if (bounds_ && !(how.flags & KB_LAUNCH_UNCHECKED))
    bounds_->check({geometry.global, geometry.local, geometry.offset}, args);
  if (const cl_int status = clEnqueueNDRangeKernel(
          queue_handle_, handle_.get(), geometry.global.dimensions, sizes_of(geometry.offset),
          geometry.global.size, sizes_of(geometry.local), submission->wait_count(),
          submission->wait(), submission->event()))
    fail_enqueue(status, geometry, args);
  submission->note_order();
  if (has_partners_)
    note_launch(*kernel_, *queue_, how, submission->made_event());
  if (keeps_arguments_)
    keep_arguments(args, submission->made_event());
  if (reconfigures_)
    note_resident(*queue_, build_, *kernel_);
  if (submission->is_traced())
    submission->record({.kind = trace::Kind::kernel,
                        .name = kernel_->wrapper_name,
                        .module = kernel_->module->name,
                        .options = kb_options_text(how.options),
                        .global = geometry.global,
                        .local = geometry.local,
                        .offset = geometry.offset});
  return submission;
}

void Launcher::set_arguments_in_banks(const kb_arg *args) {
  std::vector<cl_mem> buffers;
  for (cl_uint index = 0; index < kernel_->parameter_count; ++index) {
    const kb_arg &arg = args[index];
    if (!is_buffer(kernel_->parameters[index]) || !arg.value || arg.identity == KB_IDENTITY_SVM)
      continue;
    if (cl_mem buffer = value_of<cl_mem>(arg))
      buffers.push_back(buffer);
    else if (queue_->device().driver.crashes_on_null_argument && build_->is_tenant)
      fail(CL_INVALID_MEM_OBJECT, describe_argument(*kernel_, index), " is null, which ",
           queue_->device().name, " does not take: pass a buffer that the kernel leaves alone");
  }
  banks::bind(*queue_, buffers, [&] { set_arguments(args); });
}

void Launcher::keep_arguments(const kb_arg *args, cl_event event) const {
  try {
    keep_until(event, std::make_shared<PendingLaunch>(build_, *kernel_, args));
  } catch (const std::exception &) {
    clWaitForEvents(1, &event);
  }
}

void Launcher::fail_fast_path(cl_int status, const kb_launch &how,
                              const kb_arg *end_of_args) const {
  fail_enqueue(status, {how.global, how.local, how.offset}, end_of_args - kernel_->parameter_count);
}

void Launcher::fail_packed(cl_int status, const kb_range *sizes,
                           const kb_packed_arg *packed) const {
  UnpackedArgs args;
  fail_enqueue(status, {sizes[0], sizes[1], {}}, unpack(*kernel_, packed, args));
}

void Launcher::fail_enqueue(cl_int status, const Geometry &geometry, const kb_arg *args) const {
  const DeviceFacts &device = queue_->device();
  std::string message = describe_refusal(status, geometry, handle_.get(), device);
  std::vector<std::string> faults{
      fault_in_local_memory(own_local_bytes_, arguments_.local_bytes(), device)};
  try {
    std::ranges::copy(debug::find_faults(*kernel_, args, *queue_), std::back_inserter(faults));
  } catch (const Error &) {
    // The refusal matters more than a query that failed after it.
  }
  for (const std::string &fault : faults)
    if (!fault.empty())
      message += "; " + fault;
  throw Error(status, message + failed_call_advice);
}

const kb_arg *Launcher::start_over(const kb_arg *args) {
  handle_ = build_->create_kernel(*kernel_);
  has_indirect_svm_ = false;
  arguments_.start_over(handle_.get(), args);
  choose_paths();
  return arguments_.set(args, std::identity());
}

void Launcher::check_local_memory() const {
  if (const size_t bytes = arguments_.local_bytes(); static_cast<cl_long>(bytes) > *local_room_)
    fail(CL_OUT_OF_RESOURCES, fault_in_local_memory(own_local_bytes_, bytes, queue_->device()));
}

void Launcher::set_indirect_svm(const kb_launch &how) {
  const DeviceFacts &device = queue_->device();
  require(how.indirect, "the launch's list of shared virtual memory");
  if (device.svm == 0)
    fail(CL_INVALID_OPERATION, "the launch lists shared virtual memory, which ", device.name,
         " does not have");
  has_indirect_svm_ = true;
  choose_paths();
  check(clSetKernelExecInfo(handle_.get(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
                            how.indirect_count * sizeof(void *), how.indirect),
        "clSetKernelExecInfo");
}

} // namespace kernelbind
