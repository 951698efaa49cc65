#include "core/device/banks.hpp"

#include "core/device/events.hpp"
#include "support/info.hpp"

#include <algorithm>

namespace kernelbind::banks {
namespace {

// From XRT's cl_ext_xilinx.h.
constexpr cl_mem_info bank_query = 0x1109;
constexpr cl_mem_flags extended_pointer_flag = cl_mem_flags{1} << 31;
struct ExtendedPointer {
  unsigned bank_flags;
  void *data;
  cl_kernel kernel;
};

constexpr size_t largest_copy_step = 4 << 20;

/// Its lock keeps a buffer from getting a bank while its host copy is being used, and from being
/// used between getting a bank and getting its contents there.
struct SideQueues {
  cl_command_queue get(const Queue &beside) {
    Ref<cl_command_queue> &queue = by_device[beside.device().id];
    if (!queue)
      queue = create_queue(beside.context().handle(), beside.device().id, 0);
    return queue.get();
  }

  std::map<cl_device_id, Ref<cl_command_queue>> by_device;
};

struct HostMappings : std::multimap<cl_mem, Mapping> {};

cl_mem whole_of(cl_mem buffer) {
  const auto parent = info<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT);
  return parent ? parent : buffer;
}

/// XRT refuses the query for a whole buffer.
size_t start_of(cl_mem buffer) {
  return whole_of(buffer) == buffer ? 0 : info<size_t>(buffer, CL_MEM_OFFSET);
}

bool waits_for_bank(cl_mem memory) { return host_copy(memory) && !is_bound(memory); }

void run_and_wait(const char *call, auto enqueue, auto... arguments) {
  Ref<cl_event> done;
  check(enqueue(arguments..., 0, nullptr, done.out()), call);
  cl_event event = done.get();
  wait_for({&event, 1});
}

/// Calls `on_host(start)` and returns null if the contents are on the host. Otherwise it returns a
/// queue that can reach them.
cl_command_queue try_on_host(const Queue &beside, cl_mem buffer, auto on_host) {
  const auto queues = beside.context().attachment<SideQueues>();
  if (!waits_for_bank(buffer))
    return queues->get(beside);
  on_host(host_copy(buffer));
  return nullptr;
}

} // namespace

Ref<cl_mem> create_buffer(const Driver &driver, cl_context context, cl_mem_flags flags, size_t size,
                          void *data) {
  if (!driver.binds_buffers_late)
    return create("clCreateBuffer", clCreateBuffer, context, flags, size, data);
  // With these there is no host copy, or the runtime could not fill and copy through the host.
  flags &= ~(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
  if (!data)
    flags |= CL_MEM_ALLOC_HOST_PTR;
  // Otherwise a loaded program with one bank binds it now, which would hinder a switch of program.
  ExtendedPointer without_bank{0, data, nullptr};
  return create("clCreateBuffer", clCreateBuffer, context, flags | extended_pointer_flag, size,
                &without_bank);
}

bool is_bound(cl_mem buffer) { return info<cl_int>(whole_of(buffer), bank_query) >= 0; }

std::byte *host_copy(cl_mem memory) {
  if (info<cl_mem_object_type>(memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER ||
      info<cl_mem_flags>(whole_of(memory), CL_MEM_FLAGS) & CL_MEM_HOST_NO_ACCESS)
    return nullptr;
  // Not a sub-buffer's own pointer, which XRT does not keep in step with the parent's.
  auto *const whole = info<std::byte *>(whole_of(memory), CL_MEM_HOST_PTR);
  return whole ? whole + start_of(memory) : nullptr;
}

bool is_on_host(const Queue &beside, cl_mem memory) {
  const auto lock = beside.context().attachment<SideQueues>();
  return waits_for_bank(memory);
}

void read(const Queue &beside, cl_mem buffer, size_t offset, size_t size, void *data) {
  const auto move = [&](const std::byte *start) { std::memmove(data, start + offset, size); };
  if (cl_command_queue queue = try_on_host(beside, buffer, move))
    run_and_wait("clEnqueueReadBuffer", clEnqueueReadBuffer, queue, whole_of(buffer), CL_FALSE,
                 start_of(buffer) + offset, size, data);
}

void write(const Queue &beside, cl_mem buffer, size_t offset, size_t size, const void *data) {
  const auto move = [&](std::byte *start) { std::memmove(start + offset, data, size); };
  if (cl_command_queue queue = try_on_host(beside, buffer, move))
    run_and_wait("clEnqueueWriteBuffer", clEnqueueWriteBuffer, queue, whole_of(buffer), CL_FALSE,
                 start_of(buffer) + offset, size, data);
}

void copy(const Queue &beside, cl_mem from, size_t from_offset, cl_mem to, size_t to_offset,
          size_t size) {
  std::vector<std::byte> room(std::min(size, largest_copy_step));
  for (size_t done = 0; done < size; done += room.size()) {
    const size_t step = std::min(room.size(), size - done);
    read(beside, from, from_offset + done, step, room.data());
    write(beside, to, to_offset + done, step, room.data());
  }
}

void bind(const Queue &beside, std::span<const cl_mem> buffers,
          const std::function<void()> &set_arguments) {
  const auto queues = beside.context().attachment<SideQueues>();
  if (std::ranges::none_of(buffers, waits_for_bank))
    return set_arguments();
  cl_command_queue queue = queues->get(beside);
  std::vector<cl_mem> wholes;
  for (cl_mem buffer : buffers)
    if (waits_for_bank(buffer) && std::ranges::count(wholes, whole_of(buffer)) == 0)
      wholes.push_back(whole_of(buffer));
  // The launch would leave out a write-only buffer, and the rest of a sub-buffer's parent.
  const auto migrate = [&] {
    std::erase_if(wholes, std::not_fn(is_bound));
    if (!wholes.empty())
      run_and_wait("clEnqueueMigrateMemObjects", clEnqueueMigrateMemObjects, queue,
                   static_cast<cl_uint>(wholes.size()), wholes.data(), cl_mem_migration_flags{});
  };
  try {
    set_arguments();
  } catch (...) {
    migrate();
    throw;
  }
  migrate();
}

Ref<cl_event> mark_turn(const Queue &queue, std::span<const cl_event> wait) {
  std::vector<cl_event> list(wait.begin(), wait.end());
  Ref<cl_event> past;
  // With an empty list it would wait for all that is in the queue.
  if (list.empty() && queue.properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    past = create("clCreateUserEvent", clCreateUserEvent, queue.context().handle());
    check(clSetUserEventStatus(past.get(), CL_COMPLETE), "clSetUserEventStatus");
    list.push_back(past.get());
  }
  Ref<cl_event> marker;
  check(clEnqueueMarkerWithWaitList(queue.handle(), list.size(),
                                    list.empty() ? nullptr : list.data(), marker.out()),
        "clEnqueueMarkerWithWaitList");
  return marker;
}

void add_mapping(Mapping mapping) {
  cl_mem buffer = mapping.buffer.get();
  Locked<HostMappings>()->emplace(buffer, std::move(mapping));
}

std::optional<Mapping> take_mapping(cl_mem buffer, void *data) {
  const Locked<HostMappings> mappings;
  for (auto [each, end] = mappings->equal_range(buffer); each != end; ++each)
    if (each->second.data == data)
      return std::move(mappings->extract(each).mapped());
  return std::nullopt;
}

size_t count_mappings(cl_mem buffer) { return Locked<HostMappings>()->count(buffer); }

} // namespace kernelbind::banks
