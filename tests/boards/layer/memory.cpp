// Buffers: their references, and XRT's banks and host copies.
#include "layer.hpp"

#include <utility>

namespace kernelbind::test::board {
namespace {

// From XRT's cl_ext_xilinx.h.
constexpr cl_mem_flags extended_pointer_flag = cl_mem_flags{1} << 31;
struct ExtendedPointer {
  unsigned bank_flags;
  void *data;
};

template <class T>
T ask(cl_mem memory, cl_mem_info name) {
  T value{};
  driver.clGetMemObjectInfo(memory, name, sizeof(T), static_cast<void *>(&value), nullptr);
  return value;
}

cl_mem note_memory(cl_mem made, cl_mem parent) {
  const std::lock_guard lock(state.mutex);
  if (made)
    state.memory[made] = {.parent = parent};
  if (made && state.memory.contains(parent))
    ++state.memory.at(parent).references;
  return made;
}

void drop_memory(cl_mem handle) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.memory.find(handle);
  if (found == state.memory.end() || --found->second.references > 0)
    return;
  forget_ended();
  for (const Command &command : state.pending)
    if (std::ranges::count(command.memory, handle) != 0)
      die("a buffer was freed under a command that has not ended");
  drop_memory(state.memory.extract(found).mapped().parent);
}

/// The record of the memory, or of what it is a part of. Null if there is none.
std::pair<const cl_mem, Memory> *find_whole(cl_mem memory) {
  const auto found = state.memory.find(memory);
  if (found == state.memory.end())
    return nullptr;
  return found->second.parent ? find_whole(found->second.parent) : &*found;
}

/// Intel's runtime then refuses the handle.
bool has_only_parts(cl_mem buffer) {
  const std::lock_guard lock(state.mutex);
  const auto is_part = [&](const auto &each) { return each.second.parent == buffer; };
  return state.memory.contains(buffer) &&
         state.memory.at(buffer).references == std::ranges::count_if(state.memory, is_part);
}

bool has_common_bank() {
  return !is_set("BOARD_BITSTREAMS") || (has_bitstream() && !is_set("BOARD_SPLIT"));
}

/// Gives PoCL's buffer what the host's copy holds.
void load(cl_mem buffer, Memory &memory) {
  if (std::exchange(memory.is_loaded, true) || !memory.host)
    return;
  auto *const context = ask<cl_context>(buffer, CL_MEM_CONTEXT);
  cl_device_id devices[8] = {};
  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, static_cast<void *>(devices),
                          nullptr);
  cl_command_queue queue = driver.clCreateCommandQueue(context, devices[0], 0, nullptr);
  driver.clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, ask<size_t>(buffer, CL_MEM_SIZE),
                              memory.host.get(), 0, nullptr, nullptr);
  driver.clReleaseCommandQueue(queue);
}

cl_mem create_xrt_buffer(cl_context context, cl_mem_flags flags, size_t size, void *data,
                         cl_int *status) {
  const bool is_extended = flags & extended_pointer_flag;
  if (is_extended)
    data = static_cast<ExtendedPointer *>(data)->data;
  flags &= ~extended_pointer_flag;
  const bool has_copy = flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) &&
                        !(flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY));
  cl_mem made = note_memory(has_copy ? driver.clCreateBuffer(context, flags & ~CL_MEM_COPY_HOST_PTR,
                                                             size, nullptr, status)
                                     : driver.clCreateBuffer(context, flags, size, data, status),
                            nullptr);
  if (const std::lock_guard lock(state.mutex); made) {
    Memory &memory = state.memory.at(made);
    if (has_copy)
      memory.host = std::make_unique<char[]>(size);
    if (has_copy && data)
      std::memcpy(memory.host.get(), data, size);
    if (!is_extended && has_common_bank())
      memory.bank = 0;
  }
  return made;
}

cl_int describe_xrt_memory(cl_mem handle, cl_mem_info name, size_t room, void *value,
                           size_t *needed) {
  if (const std::lock_guard lock(state.mutex); state.memory.contains(handle)) {
    Memory &memory = state.memory.at(handle);
    if (name == CL_MEM_REFERENCE_COUNT && is_set("BOARD_LINGERING") &&
        std::exchange(memory.is_held_by_launch, false))
      return answer_value(memory.references + 1, room, value, needed);
    if (name == bank_query)
      return answer_value(find_whole(handle)->second.bank, room, value, needed);
    if (name == CL_MEM_HOST_PTR && memory.host)
      return answer_value(memory.host.get(), room, value, needed);
    if (name == CL_MEM_OFFSET && !memory.parent)
      return CL_OUT_OF_HOST_MEMORY;
  }
  return driver.clGetMemObjectInfo(handle, name, room, value, needed);
}

} // namespace

cl_int bind_argument(cl_mem memory, cl_uint index) {
  cl_int &bank = find_whole(memory)->second.bank;
  const cl_int wanted = is_set("BOARD_SPLIT") ? static_cast<cl_int>(index) : 0;
  if (bank < 0)
    bank = wanted;
  return bank == wanted ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

void use_in_transfer(cl_mem memory) {
  auto *const whole = find_whole(memory);
  if (!whole)
    return;
  if (whole->second.bank < 0 && !has_common_bank())
    die("a buffer was transferred before it had a bank");
  whole->second.bank = std::max(whole->second.bank, 0);
  load(whole->first, whole->second);
}

void use_in_launch(cl_mem memory) {
  auto *const whole = find_whole(memory);
  if (!whole)
    return;
  whole->second.is_held_by_launch = true;
  if (whole->second.is_resident)
    return;
  if (whole->first != memory && is_set("BOARD_BITSTREAMS"))
    die("a launch moves a sub-buffer to the device, but its parent stays on the host");
  // The contents of a write-only buffer are left behind.
  if (ask<cl_mem_flags>(memory, CL_MEM_FLAGS) & CL_MEM_WRITE_ONLY)
    whole->second.is_loaded = true;
  migrate(memory);
}

void migrate(cl_mem memory) {
  use_in_transfer(memory);
  if (auto *const whole = find_whole(memory);
      whole && std::exchange(whole->second.is_resident, true))
    die("a migration overwrites what is on the device with the host's older copy");
}

bool is_resident(cl_mem memory) {
  const auto *whole = find_whole(memory);
  return !whole || whole->second.is_resident || !whole->second.host;
}

bool has_stale_pointer(cl_mem memory) {
  const auto *whole = find_whole(memory);
  return whole && whole->first != memory && whole->second.host;
}

void install_memory() {
  layer.clCreateBuffer = [](auto... arguments) {
    return note_memory(driver.clCreateBuffer(arguments...), nullptr);
  };
  layer.clCreateSubBuffer = [](cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                               const void *region, cl_int *status) -> cl_mem {
    if (!is_xrt && has_only_parts(parent))
      return refuse(CL_INVALID_MEM_OBJECT, status);
    return note_memory(driver.clCreateSubBuffer(parent, flags, type, region, status), parent);
  };
  layer.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, auto... rest) {
    // XRT has no image of a buffer. PoCL's shares the memory of its own buffer.
    if (const std::lock_guard lock(state.mutex); is_xrt)
      use_in_transfer(shape->buffer);
    return note_memory(driver.clCreateImage(context, flags, format, shape, rest...), shape->buffer);
  };
  layer.clRetainMemObject = [](cl_mem handle) {
    if (const std::lock_guard lock(state.mutex); state.memory.contains(handle))
      ++state.memory.at(handle).references;
    return driver.clRetainMemObject(handle);
  };
  layer.clReleaseMemObject = [](cl_mem handle) {
    drop_memory(handle);
    return driver.clReleaseMemObject(handle);
  };
  if (is_xrt) {
    layer.clCreateBuffer = create_xrt_buffer;
    layer.clGetMemObjectInfo = describe_xrt_memory;
    layer.clSetMemObjectDestructorCallback = [](auto...) { return CL_INVALID_VALUE; };
  }
}

} // namespace kernelbind::test::board
