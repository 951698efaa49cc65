// A layer of the OpenCL loader that gives PoCL the ways of a board's runtime, at their strictest.
// Where the real one would hang or use freed memory, this one ends the process and says why.
//
// KERNELBIND_TEST_PLATFORM chooses the runtime. Unlike a board, it still compiles source, so that
// the ordinary tests can run. A test turns more on with these variables, at any time:
//
//   BOARD_BUSY       the first device is another process's (Intel)
//   BOARD_SIMULATOR  the devices are the simulator's (Intel)
//   BOARD_BANKS      a buffer has no memory until a bitstream is loaded (XRT)
#include <CL/cl_layer.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

namespace kernelbind::test::board {
namespace {

/// What the stand-in for aoc and v++ puts ahead of the source.
constexpr std::string_view bitstream_mark = "// bitstream\n";
constexpr std::chrono::seconds longest_flush{10};

struct Memory {
  int references = 1;
  cl_mem parent = nullptr;
  bool has_bank = false;
};

struct Program {
  int references = 1; ///< its kernels' too
  bool is_bitstream = false;
  bool prints = false;
};

struct Kernel {
  int references = 1;
  cl_program program = nullptr;
  std::map<cl_uint, cl_mem> arguments = {};
};

/// One that the real runtime holds no references for.
struct Command {
  cl_event event;
  std::vector<cl_mem> memory;
  bool runs_bitstream;
};

struct State {
  std::recursive_mutex mutex;
  std::map<cl_mem, Memory> memory;
  std::map<cl_program, Program> programs;
  std::map<cl_kernel, Kernel> kernels;
  std::vector<Command> pending;
};

// Never destroyed: the runtime makes calls during exit.
State &state = *new State;
cl_icd_dispatch driver, layer;
bool is_xrt = false;

[[noreturn]] void die(const char *reason) {
  std::fprintf(stderr, "board layer: %s\n", reason);
  std::abort();
}

bool is_set(const char *variable) { return std::getenv(variable) != nullptr; }

bool has_ended(cl_event event) {
  cl_int status = CL_COMPLETE;
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status <= CL_COMPLETE;
}

cl_int answer(const void *data, size_t size, size_t room, void *value, size_t *needed) {
  if (value && room < size)
    return CL_INVALID_VALUE;
  if (value)
    std::memcpy(value, data, size);
  if (needed)
    *needed = size;
  return CL_SUCCESS;
}

cl_int answer_text(const char *text, auto... rest) {
  return answer(text, std::strlen(text) + 1, rest...);
}

template <class T>
cl_int answer_value(T value, auto... rest) {
  return answer(&value, sizeof value, rest...);
}

std::nullptr_t refuse(cl_int failure, cl_int *status) {
  if (status)
    *status = failure;
  return nullptr;
}

// Platforms and devices

bool is_busy(cl_device_id device) {
  if (is_xrt || !is_set("BOARD_BUSY"))
    return false;
  cl_platform_id platform = nullptr;
  cl_device_id first = nullptr;
  driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, nullptr);
  driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &first, nullptr);
  return device == first;
}

const char *device_name() {
  if (is_xrt)
    return "xilinx_u200_gen3x16_xdma_base_2";
  return is_set("BOARD_SIMULATOR") ? "SimulatorDevice : Multi-process Simulator (aclmsim0)"
                                   : "a10gx : Arria 10 Reference Platform (acla10_ref0)";
}

void install_devices() {
  layer.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info name, auto... rest) {
    if (name == CL_PLATFORM_NAME)
      return answer_text(is_xrt ? "Xilinx" : "Intel(R) FPGA SDK for OpenCL(TM)", rest...);
    if (name == CL_PLATFORM_VERSION)
      return answer_text("OpenCL 1.0", rest...);
    return driver.clGetPlatformInfo(platform, name, rest...);
  };
  layer.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, auto... rest) {
    switch (name) {
    case CL_DEVICE_NAME:
      return is_busy(device) ? CL_DEVICE_NOT_AVAILABLE : answer_text(device_name(), rest...);
    case CL_DEVICE_TYPE:
      return answer_value<cl_device_type>(CL_DEVICE_TYPE_ACCELERATOR, rest...);
    case CL_DEVICE_VERSION:
      return answer_text("OpenCL 1.0", rest...);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return answer_value<cl_bool>(is_xrt, rest...);
    case CL_DEVICE_SVM_CAPABILITIES:
      return answer_value<cl_device_svm_capabilities>(0, rest...);
    default:
      return driver.clGetDeviceInfo(device, name, rest...);
    }
  };
  layer.clCreateContext = [](const cl_context_properties *properties, cl_uint count,
                             const cl_device_id *devices, auto notify, void *user,
                             cl_int *status) -> cl_context {
    if (devices && std::any_of(devices, devices + count, is_busy))
      return refuse(CL_DEVICE_NOT_AVAILABLE, status);
    return driver.clCreateContext(properties, count, devices, notify, user, status);
  };
}

// Commands

void forget_ended() {
  const std::lock_guard lock(state.mutex);
  std::erase_if(state.pending, [](const Command &command) {
    return has_ended(command.event) && driver.clReleaseEvent(command.event) == CL_SUCCESS;
  });
}

bool has_bitstream() {
  forget_ended();
  return std::ranges::any_of(state.programs, [](auto &each) { return each.second.is_bitstream; }) ||
         std::ranges::any_of(state.pending, &Command::runs_bitstream);
}

/// Calls `enqueue(event)`, and watches the memory until the command ends.
cl_int watch(std::vector<cl_mem> memory, bool runs_bitstream, cl_event *event, auto enqueue) {
  cl_event made = nullptr;
  if (const cl_int status = enqueue(&made))
    return status;
  if (event) {
    driver.clRetainEvent(made);
    *event = made;
  }
  const std::lock_guard lock(state.mutex);
  forget_ended();
  state.pending.push_back({made, std::move(memory), runs_bitstream});
  return CL_SUCCESS;
}

/// XRT's transfers hold no references, and need a bank.
cl_int transfer(const std::vector<cl_mem> &memory, cl_event *event, auto enqueue) {
  if (is_set("BOARD_BANKS")) {
    const std::lock_guard lock(state.mutex);
    for (cl_mem each : memory) {
      if (!state.memory.at(each).has_bank && !has_bitstream())
        return CL_OUT_OF_HOST_MEMORY;
      state.memory.at(each).has_bank = true;
    }
  }
  return watch(memory, false, event, enqueue);
}

/// For a function whose last parameter is the event.
template <class... Arguments>
cl_int transfer_with(cl_int (*function)(Arguments...), Arguments... arguments) {
  std::vector<cl_mem> memory;
  const auto collect = [&]<class T>([[maybe_unused]] T argument) {
    if constexpr (std::is_same_v<T, cl_mem>)
      memory.push_back(argument);
  };
  (collect(arguments), ...);
  std::tuple all(arguments...);
  return transfer(memory, std::get<cl_event *>(all), [&](cl_event *made) {
    std::get<cl_event *>(all) = made;
    return std::apply(function, all);
  });
}

/// A write that does not block reads the pattern when it runs. Copies then spread it.
cl_int fill_late(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                 size_t offset, size_t size, cl_uint count, const cl_event *wait, cl_event *event) {
  cl_context context = nullptr;
  driver.clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, nullptr);
  cl_mem seed = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, pattern_size, nullptr, nullptr);
  cl_int status = driver.clEnqueueWriteBuffer(queue, seed, CL_FALSE, 0, pattern_size, pattern,
                                              count, wait, event);
  for (size_t filled = 0; filled < size && status == CL_SUCCESS;) {
    const size_t step = filled ? std::min(filled, size - filled) : pattern_size;
    cl_event previous = *event;
    status = driver.clEnqueueCopyBuffer(queue, filled ? buffer : seed, buffer, filled ? offset : 0,
                                        offset + filled, step, 1, &previous, event);
    driver.clReleaseEvent(previous);
    filled += step;
  }
  driver.clReleaseMemObject(seed);
  return status;
}

/// XRT's waits until every command has ended, and Intel's until the last one is free to start.
cl_int flush(cl_command_queue queue) {
  cl_event marker = nullptr;
  if (const cl_int status = driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker))
    return status;
  driver.clFlush(queue);
  const auto deadline = std::chrono::steady_clock::now() + longest_flush;
  while (!has_ended(marker)) {
    if (std::chrono::steady_clock::now() > deadline)
      die("clFlush does not return, as a command of its queue cannot start");
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return driver.clReleaseEvent(marker);
}

void install_commands() {
  layer.clFlush = flush;
  layer.clFinish = [](cl_command_queue queue) {
    const cl_int status = driver.clFinish(queue);
    forget_ended(); // An event holds a reference to its queue, which tests count.
    return status;
  };
  layer.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                                    const size_t *offset, const size_t *global, const size_t *local,
                                    cl_uint count, const cl_event *wait, cl_event *event) {
    std::vector<cl_mem> memory;
    bool runs_bitstream = false;
    if (const std::lock_guard lock(state.mutex); state.kernels.contains(handle)) {
      const Kernel &kernel = state.kernels.at(handle);
      runs_bitstream = state.programs[kernel.program].is_bitstream;
      for (const auto &[index, each] : kernel.arguments)
        memory.push_back(each);
    }
    return watch(std::move(memory), runs_bitstream, event, [&](cl_event *made) {
      return driver.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, count,
                                           wait, made);
    });
  };
  if (!is_xrt)
    return;
#define TRANSFER(name, function)                                                                   \
  layer.name = [](auto... arguments) { return transfer_with(function, arguments...); }
  TRANSFER(clEnqueueReadBuffer, driver.clEnqueueReadBuffer);
  TRANSFER(clEnqueueWriteBuffer, driver.clEnqueueWriteBuffer);
  TRANSFER(clEnqueueCopyBuffer, driver.clEnqueueCopyBuffer);
  TRANSFER(clEnqueueReadBufferRect, driver.clEnqueueReadBufferRect);
  TRANSFER(clEnqueueWriteBufferRect, driver.clEnqueueWriteBufferRect);
  TRANSFER(clEnqueueCopyBufferRect, driver.clEnqueueCopyBufferRect);
  TRANSFER(clEnqueueFillBuffer, fill_late);
  layer.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                cl_map_flags flags, size_t offset, size_t size, cl_uint count,
                                const cl_event *wait, cl_event *event, cl_int *status) {
    void *mapped = nullptr;
    const cl_int result = transfer({buffer}, event, [&](cl_event *made) {
      cl_int failure = CL_SUCCESS;
      mapped = driver.clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count, wait,
                                         made, &failure);
      return failure;
    });
    if (status)
      *status = result;
    return mapped;
  };
}

// Memory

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

void install_memory() {
  layer.clCreateBuffer = [](auto... arguments) {
    return note_memory(driver.clCreateBuffer(arguments...), nullptr);
  };
  layer.clCreateSubBuffer = [](cl_mem parent, auto... rest) {
    return note_memory(driver.clCreateSubBuffer(parent, rest...), parent);
  };
  layer.clCreateImage = [](cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *shape, auto... rest) {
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
  if (is_xrt)
    layer.clSetMemObjectDestructorCallback = [](auto...) { return CL_INVALID_VALUE; };
}

// Programs and kernels

cl_program create_from_text(cl_context context, const std::string &text, cl_int *status) {
  const char *start = text.c_str();
  cl_program made = driver.clCreateProgramWithSource(context, 1, &start, nullptr, status);
  const std::lock_guard lock(state.mutex);
  if (made)
    state.programs[made] = {.is_bitstream = text.starts_with(bitstream_mark),
                            .prints = text.find("printf(") != std::string::npos};
  return made;
}

cl_program load_bitstream(cl_context context, const std::string &bytes, cl_int *status) {
  if (!bytes.starts_with(bitstream_mark))
    return refuse(CL_INVALID_BINARY, status);
  static std::string &last = *new std::string;
  const std::lock_guard lock(state.mutex);
  if (is_xrt && has_bitstream())
    return refuse(CL_OUT_OF_RESOURCES, status);
  // XRT's kernel driver refuses another layout of banks while one of them holds a buffer.
  if (is_xrt && bytes != last &&
      std::ranges::any_of(state.memory, [](auto &each) { return each.second.has_bank; }))
    return refuse(CL_INVALID_PROGRAM, status);
  last = bytes;
  return create_from_text(context, bytes, status);
}

void count_program(cl_program handle, int change) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.programs.find(handle);
  if (found != state.programs.end() && (found->second.references += change) == 0)
    state.programs.erase(found);
}

void count_kernel(cl_kernel handle, int change) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.kernels.find(handle);
  if (found != state.kernels.end() && (found->second.references += change) == 0)
    count_program(state.kernels.extract(found).mapped().program, -1);
}

void install_programs() {
  layer.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char **parts,
                                       const size_t *sizes, cl_int *status) {
    std::string text;
    for (cl_uint i = 0; i < count; ++i)
      text.append(parts[i], sizes && sizes[i] ? sizes[i] : std::strlen(parts[i]));
    return create_from_text(context, text, status);
  };
  layer.clCreateProgramWithBinary = [](cl_context context, cl_uint, const cl_device_id *,
                                       const size_t *sizes, const unsigned char **binaries,
                                       cl_int *, cl_int *status) {
    return load_bitstream(context, {binaries[0], binaries[0] + sizes[0]}, status);
  };
  // A board makes no binaries, and PoCL would take seconds over them.
  layer.clGetProgramInfo = [](cl_program program, cl_program_info name, auto... rest) {
    return name == CL_PROGRAM_BINARY_SIZES ? CL_INVALID_OPERATION
                                           : driver.clGetProgramInfo(program, name, rest...);
  };
  layer.clRetainProgram = [](cl_program program) {
    count_program(program, 1);
    return driver.clRetainProgram(program);
  };
  layer.clReleaseProgram = [](cl_program program) {
    count_program(program, -1);
    return driver.clReleaseProgram(program);
  };
}

void install_kernels() {
  layer.clCreateKernel = [](cl_program program, auto... rest) {
    cl_kernel made = driver.clCreateKernel(program, rest...);
    if (const std::lock_guard lock(state.mutex); made && state.programs.contains(program)) {
      state.kernels[made] = {.program = program};
      count_program(program, 1);
    }
    return made;
  };
  layer.clRetainKernel = [](cl_kernel kernel) {
    count_kernel(kernel, 1);
    return driver.clRetainKernel(kernel);
  };
  layer.clReleaseKernel = [](cl_kernel kernel) {
    count_kernel(kernel, -1);
    return driver.clReleaseKernel(kernel);
  };
  layer.clSetKernelArg = [](cl_kernel handle, cl_uint index, size_t size, const void *value) {
    if (const std::lock_guard lock(state.mutex); state.kernels.contains(handle)) {
      Kernel &kernel = state.kernels.at(handle);
      cl_mem memory = nullptr;
      if (value && size == sizeof(cl_mem))
        std::memcpy(static_cast<void *>(&memory), value, size);
      kernel.arguments.erase(index);
      if (state.memory.contains(memory)) {
        kernel.arguments[index] = memory;
        state.memory.at(memory).has_bank |= state.programs.at(kernel.program).is_bitstream;
      }
    }
    return driver.clSetKernelArg(handle, index, size, value);
  };
  layer.clGetKernelInfo = [](cl_kernel kernel, cl_kernel_info name, size_t room, void *value,
                             size_t *needed) {
    const cl_int status = driver.clGetKernelInfo(kernel, name, room, value, needed);
    const std::lock_guard lock(state.mutex);
    if (status == CL_SUCCESS && name == CL_KERNEL_NUM_ARGS && value && !is_xrt &&
        state.kernels.contains(kernel) &&
        state.programs.at(state.kernels.at(kernel).program).prints)
      *static_cast<cl_uint *>(value) += 2;
    return status;
  };
}

} // namespace
} // namespace kernelbind::test::board

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return kernelbind::test::board::answer_value<cl_layer_api_version>(
      CL_LAYER_API_VERSION_100, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  using namespace kernelbind::test::board;
  const size_t size = std::min(num_entries * sizeof(void *), sizeof driver);
  std::memcpy(&driver, target_dispatch, size);
  const char *platform = std::getenv("KERNELBIND_TEST_PLATFORM");
  is_xrt = platform && std::string_view(platform) == "xrt";
  layer = driver;
  install_devices();
  install_commands();
  install_memory();
  install_programs();
  install_kernels();
  *num_entries_ret = size / sizeof(void *);
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
