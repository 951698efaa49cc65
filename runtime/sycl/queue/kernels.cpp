// From a kernel's object to the arguments and the sizes of its launch.
#include "sycl/queue/state.hpp"

#include <kernelbind/abi.h>

#include <cstring>

namespace sycl {
namespace detail {
namespace {

using Source = device_command::Argument::Source;

/// Scratch memory has no state, so it is known by an odd number in place of the pointer.
memory_state *scratch_token(size_t index) {
  return reinterpret_cast<memory_state *>(2 * index + 1);
}

template <class T>
T member_at(const void *member) {
  T value;
  std::memcpy(&value, member, sizeof(T));
  return value;
}

void set_shape(kb_launch &how, const launch_shape &shape) {
  const auto set = [&](kb_range &range, const size_t(&sizes)[3]) {
    range = {shape.dimensions, {sizes[0], sizes[1], sizes[2]}};
  };
  set(how.global, shape.global);
  if (shape.local[0] != 0)
    set(how.local, shape.local);
  if (shape.offset[0] | shape.offset[1] | shape.offset[2])
    set(how.offset, shape.offset);
}

class LaunchBuilder {
public:
  LaunchBuilder(command_group &group, const kb_kernel &kernel, const launch_shape &shape)
      : group_(group), command_(*group.command), site_(group.queue.site), kernel_(kernel),
        shape_(shape) {}

  void add_argument(const kb_parameter &parameter, argument_kind kind, const void *member) {
    switch (kind) {
    case argument_kind::value:
      return add_value(member, parameter.size);
    case argument_kind::global_memory:
      return add_global(parameter, member_at<memory_state *>(member));
    case argument_kind::local_memory:
      return add_local(parameter, member_at<size_t>(member));
    case argument_kind::pointer:
      return add_pointer(parameter, member_at<void *>(member));
    case argument_kind::pointer_offset:
      return add_value(&pointer_offset_, sizeof pointer_offset_);
    }
  }

  /// For a kernel that follows pointers which it finds in memory.
  void reach_all_allocations() {
    if (!site_.has_svm)
      refuse_kernel(errc::kernel_not_supported, "it follows pointers that it reads from memory, ",
                    "which needs shared virtual memory, and '", site_.native_device.name(),
                    "' has none");
    command_.indirect.clear();
    for (std::shared_ptr<Allocation> &each : svm_allocations(site_.native_context)) {
      command_.indirect.push_back(each->start);
      group_.add_moved(*each, true);
      command_.reached.push_back(std::move(each));
    }
  }

  [[noreturn]] void refuse_kernel(errc code, const auto &...cause) const {
    refuse(code, "cannot submit the kernel '", kernel_.wrapper_name, "' (", kernel_.location,
           "): ", cause...);
  }

private:
  void add_value(const void *value, size_t size, std::uint64_t identity = KB_IDENTITY_UNKNOWN) {
    const size_t index = command_.values.size();
    if (size <= sizeof(std::uint64_t))
      command_.values.push_back(0);
    else
      command_.values.resize(index + (size - 1) / sizeof(std::uint64_t) + 1);
    std::memcpy(&command_.values[index], value, size);
    command_.arguments.push_back({Source::values, index, identity});
  }

  void add_global(const kb_parameter &parameter, const memory_state *memory) {
    if (const auto token = reinterpret_cast<std::uintptr_t>(memory); token % 2 == 1)
      command_.arguments.push_back({Source::scratch, token / 2});
    else if (!memory)
      add_value(&memory, sizeof(cl_mem));
    else if (const auto use = group_.find_buffer(memory))
      command_.arguments.push_back({Source::uses, *use});
    else
      refuse_kernel(errc::kernel_argument, "its command group does not require the accessor '",
                    parameter.name, "': give a placeholder to handler::require");
  }

  void add_local(const kb_parameter &parameter, size_t number) {
    if (shape_.is_plain_range)
      refuse_kernel(errc::kernel_argument, "the local accessor '", parameter.name,
                    "' needs work-groups: give parallel_for an nd_range");
    if (number > group_.locals.size())
      refuse_kernel(errc::kernel_argument, "the local accessor '", parameter.name,
                    "' was made for another command group");
    // OpenCL has no empty local memory.
    size_t bytes = 1;
    if (number > 0) {
      command_group::Local &local = group_.locals[number - 1];
      // Each parameter would get memory of its own, and miss the other's writes.
      if (const kb_parameter *other = std::exchange(local.parameter, &parameter);
          other && other != &parameter)
        refuse_kernel(errc::kernel_not_supported, "'", other->name, "' and '", parameter.name,
                      "' are copies of one local accessor: capture it once, and pass it on as an "
                      "argument");
      bytes = std::max(bytes, local.bytes);
    }
    const size_t count = (bytes - 1) / parameter.size + 1;
    add_value(&count, sizeof count);
  }

  void add_pointer(const kb_parameter &parameter, void *pointer) {
    pointer_offset_ = 0;
    if (!pointer)
      return add_value(&pointer, sizeof pointer,
                       site_.has_svm ? KB_IDENTITY_SVM : KB_IDENTITY_UNKNOWN);
    Allocation *found = Allocation::find(pointer);
    if (!found)
      refuse_kernel(errc::kernel_argument, "the pointer '", parameter.name,
                    "' is in no allocation: a kernel can reach only what malloc_device, "
                    "malloc_shared and malloc_host give, until it is freed");
    if (found->site.native_context != site_.native_context)
      refuse_kernel(errc::kernel_argument, "the pointer '", parameter.name,
                    "' is in an allocation of another context than the queue's");
    pointer_offset_ = found->offset_of(pointer);
    group_.pointed_to.emplace_back(found->weak_from_this(), parameter.name);
    group_.add_moved(*found, parameter.access & KB_ACCESS_WRITE);
    if (found->is_svm)
      return add_value(&found->start, sizeof pointer, KB_IDENTITY_SVM);
    const auto driver = site_.lock_driver();
    cl_mem buffer = found->buffer().handle();
    add_value(&buffer, sizeof(cl_mem), found->buffer().identity());
  }

  command_group &group_;
  device_command &command_;
  const Site &site_;
  const kb_kernel &kernel_;
  const launch_shape &shape_;
  cl_ulong pointer_offset_ = 0;
};

} // namespace

size_t add_local_memory(handler &group, size_t bytes) {
  group.group_->locals.push_back({bytes});
  return group.group_->locals.size();
}

} // namespace detail

void handler::add_kernel(const detail::outlined_kernel &outlined, const void *object,
                         const detail::launch_shape &shape) {
  detail::translating([&] {
    if (outlined.version != 1)
      detail::refuse(errc::kernel_not_supported, "a kernel's tables have version ",
                     outlined.version, ", which kernelbind ", kb_version(),
                     " cannot read: generate them again");
    const kb_kernel &kernel = *outlined.kernel;
    detail::device_command &command = *group_->command;
    detail::LaunchBuilder builder(*group_, kernel, shape);
    group_->begin_command(true);
    if (kernel.flags & KB_KERNEL_USES_FP64 && !group_->queue.site.has_fp64)
      builder.refuse_kernel(errc::kernel_not_supported, "it uses double, which '",
                            group_->queue.site.native_device.name(), "' lacks");
    const size_t first_argument = command.arguments.size();
    for (size_t index = 0; index < kernel.parameter_count; ++index) {
      const detail::argument &where = outlined.arguments[index];
      builder.add_argument(kernel.parameters[index], where.kind,
                           static_cast<const std::byte *>(object) + where.offset);
    }
    if (outlined.loads_pointers)
      builder.reach_all_allocations();
    command.is_checked |= (kernel.flags & KB_KERNEL_CHECKED) != 0;
    detail::device_command::Launch &launch = command.launches.emplace_back();
    launch.kernel = &kernel;
    launch.first_argument = first_argument;
    detail::set_shape(launch.how, shape);
  });
}

detail::memory_state *handler::add_scratch(size_t bytes) {
  std::vector<size_t> &sizes = group_->command->scratch_sizes;
  sizes.push_back(bytes);
  return detail::scratch_token(sizes.size() - 1);
}

} // namespace sycl
