#include "core/launch/checked.hpp"

#include "core/checked/pending.hpp"
#include "core/checked/svm_sizes.hpp"
#include "core/device/events.hpp"
#include "core/device/hooks.hpp"
#include "core/launch/arguments.hpp"
#include "core/program/module.hpp"
#include "core/program/tables.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

namespace kernelbind {
namespace {

/// The memory behind a pointer, as kb_parameter() of the generator's checks.cl takes it.
struct Extent {
  cl_ulong bytes = 0;
  cl_ulong bytes_before = 0; ///< Of those, the ones ahead of the pointer.
};

constexpr Extent any_extent{CL_ULONG_MAX};

struct UnmeasuredArguments : std::set<std::string> {};

Extent svm_extent(const kb_kernel &kernel, cl_uint index, const std::byte *pointer) {
  if (const auto whole = reports::find_svm(pointer))
    return {whole->size(), static_cast<cl_ulong>(pointer - whole->data())};
  const std::string subject = concat(describe(kernel), ": ", describe_argument(kernel, index));
  if (Locked<UnmeasuredArguments>()->insert(subject).second)
    std::fprintf(stderr,
                 "kernelbind: warning: %s is not checked: only the size of shared virtual memory "
                 "from kb_allocate_svm is known\n",
                 subject.c_str());
  return any_extent;
}

Extent extent_of(const kb_kernel &kernel, cl_uint index, const kb_arg &arg) {
  if (!arg.value)
    fail_missing_argument(kernel, index);
  if (const kb_parameter &parameter = kernel.parameters[index]; !is_buffer(parameter))
    return {value_of<size_t>(arg) * parameter.size};
  if (!value_of<void *>(arg))
    return {};
  if (arg.identity == KB_IDENTITY_SVM)
    return svm_extent(kernel, index, value_of<const std::byte *>(arg));
  size_t bytes = 0;
  if (const cl_int status =
          clGetMemObjectInfo(value_of<cl_mem>(arg), CL_MEM_SIZE, sizeof bytes, &bytes, nullptr))
    fail(status, "clGetMemObjectInfo failed for ", describe_argument(kernel, index));
  return {bytes};
}

} // namespace

void launch_checked(const kb_kernel &kernel, const kb_launch &how, const kb_arg *args,
                    void (*launch)(const kb_kernel &, const kb_launch &, const kb_arg *)) {
  const kb_kernel &checked_form = as_launched(kernel);
  if (checked_form.parameter_count == kernel.parameter_count) // Generation has said why.
    return launch(checked_form, how, args);

  std::vector<Extent> extents;
  bool has_svm = false;
  for (cl_uint index = 0; index < kernel.parameter_count; ++index) {
    const kb_parameter &each = kernel.parameters[index];
    if (is_buffer(each) || each.kind == KB_PARAMETER_LOCAL)
      extents.push_back(extent_of(kernel, index, args[index]));
    has_svm = has_svm || (is_buffer(each) && args[index].identity == KB_IDENTITY_SVM);
  }

  const std::shared_ptr<Queue> queue = find_queue(how.queue);
  reports::Launch record{.event = {},
                         .queue = retain(queue->handle()),
                         .names = reports::names_of(kernel),
                         .range = how.global,
                         .has_event = how.event || how.blocking,
                         .is_blocking = how.blocking != CL_FALSE};
  if (record.range.dimensions == 0) // A single work-item.
    record.range = kb_range1(1);
  // Before the reservation, whose memory may be in a bank of the last program.
  if (queue->device().driver.holds_one_program)
    find_build(checked_form, how.options, *queue)->program(queue->handle());
  reports::Reservation reservation(*queue);
  // Pointers in memory may lead to shared virtual memory that is no argument.
  const cl_uint is_open =
      how.indirect_count != 0 || (queue->device().svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM && has_svm);
  std::vector<kb_arg> all(args, args + kernel.parameter_count);
  all.push_back(reservation.argument());
  all.push_back({&is_open, KB_IDENTITY_UNKNOWN});
  for (const Extent &extent : extents)
    all.push_back({&extent, KB_IDENTITY_UNKNOWN});

  kb_launch unblocked = how;
  unblocked.blocking = CL_FALSE;
  unblocked.event = record.event.out();
  launch(checked_form, unblocked, all.data());
  cl_event event = record.event.get();
  Ref<cl_event> handed_out;
  try {
    handed_out = retain(record.has_event ? event : nullptr);
  } catch (const Error &) {
    record.is_blocking = false;
    reservation.commit(std::move(record));
    throw;
  }
  reservation.commit(std::move(record));
  if (how.blocking) {
    std::vector<cl_event> events{event};
    events.insert(events.end(), how.wait, how.wait + how.wait_count);
    wait_for(events);
    hooks.throw_bad_accesses(nullptr, events);
  }
  if (how.event)
    *how.event = handed_out.detach();
}

} // namespace kernelbind
