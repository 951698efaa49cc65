// A layer of the OpenCL loader that makes a device pass for an NVIDIA GPU. Programs with inline
// assembly are compiled to PTX, and their launches interpreted. The driver gets them without the
// assembly, and only keeps their objects.
//
// PTX_SM and PTX_UNITS give the compute capability and the compute units. PTX_COMPILER is a command
// that takes Clang's -march, the build's options and a file, and prints PTX.
#include "warp.hpp"

#include <CL/cl_layer.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <random>
#include <sstream>

namespace ptx {
namespace {

struct Program {
  std::string source;
  std::map<std::string, Kernel> kernels;
};

struct Call {
  const Kernel *kernel;
  std::vector<Bits> arguments;
};

cl_icd_dispatch driver, layer;
std::mutex mutex;
std::map<cl_program, Program> programs;
std::map<cl_kernel, Call> calls;

std::string setting(const char *name) {
  const char *value = std::getenv(name);
  if (!value)
    throw std::runtime_error(std::string(name) + " is not set");
  return value;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (size_t at = 0; (at = text.find(old, at)) != text.npos; at += with.size())
    text.replace(at, old.size(), with);
  return text;
}

template <class T>
cl_int give(const T &given, size_t size, void *value, size_t *size_out) {
  if (size_out)
    *size_out = sizeof given;
  if (value)
    std::memcpy(value, &given, std::min(size, sizeof given));
  return CL_SUCCESS;
}

cl_int get_platform_info(cl_platform_id platform, cl_platform_info what, size_t size, void *value,
                         size_t *size_out) {
  return what == CL_PLATFORM_NAME ? give("NVIDIA, emulated", size, value, size_out)
                                  : driver.clGetPlatformInfo(platform, what, size, value, size_out);
}

cl_int get_device_info(cl_device_id device, cl_device_info what, size_t size, void *value,
                       size_t *size_out) {
  const auto answer = [&](const auto &given) { return give(given, size, value, size_out); };
  const auto number = [](const char *name) { return static_cast<cl_uint>(stoul(setting(name))); };
  switch (what) {
  case CL_DEVICE_EXTENSIONS:
    return answer("cl_nv_device_attribute_query");
  case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
    return answer(number("PTX_SM") / 10);
  case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
    return answer(number("PTX_SM") % 10);
  case CL_DEVICE_MAX_COMPUTE_UNITS:
    return answer(number("PTX_UNITS"));
  default:
    return driver.clGetDeviceInfo(device, what, size, value, size_out);
  }
}

cl_program create_program(cl_context context, cl_uint count, const char **strings,
                          const size_t *lengths, cl_int *status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(strings[i], lengths && lengths[i] ? lengths[i] : std::strlen(strings[i]));
  const std::string plain =
      "#define NO_ASM(...)\n" +
      replaced(replaced(source, "__asm__ volatile", "NO_ASM"), "__asm__", "NO_ASM");
  const char *text = plain.c_str();
  cl_program program = driver.clCreateProgramWithSource(context, 1, &text, nullptr, status);
  const std::lock_guard lock(mutex);
  programs.erase(program);
  if (source.find("__asm__") != source.npos)
    programs[program].source = source;
  return program;
}

std::string compile(const std::string &source, const std::string &options) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / (std::to_string(std::random_device()()) + ".cl");
  const std::string output = file.string() + ".ptx";
  std::ofstream(file) << source;
  const std::string command =
      setting("PTX_COMPILER") + ' ' + options + " '" + file.string() + "' > '" + output + "'";
  const bool is_compiled = std::system(command.c_str()) == 0;
  std::ostringstream text;
  text << std::ifstream(output).rdbuf();
  std::filesystem::remove(file);
  std::filesystem::remove(output);
  require(is_compiled, "the compiler failed");
  return text.str();
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                     const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
                     void *user) try {
  const std::string given = options ? options : "";
  const std::string plain = replaced(given, "-cl-nv-arch sm_90a", "");
  const std::lock_guard lock(mutex);
  if (const auto found = programs.find(program); found != programs.end())
    found->second.kernels =
        parse(compile(found->second.source,
                      "-march=sm_" + (plain == given ? setting("PTX_SM") : "90a") + ' ' + plain));
  return driver.clBuildProgram(program, count, devices, plain.c_str(), notify, user);
} catch (const std::exception &error) {
  std::cerr << "PTX emulator: " << error.what() << '\n';
  return CL_BUILD_PROGRAM_FAILURE;
}

cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
  cl_kernel kernel = driver.clCreateKernel(program, name, status);
  const std::lock_guard lock(mutex);
  calls.erase(kernel);
  if (kernel && programs.contains(program)) {
    const Kernel &code = programs[program].kernels.at(name);
    calls[kernel] = {&code, std::vector<Bits>(code.parameters.size())};
  }
  return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  const std::lock_guard lock(mutex);
  if (const auto found = calls.find(kernel); found != calls.end()) {
    Bits &argument = found->second.arguments.at(index) = 0;
    if (value)
      std::memcpy(&argument, value, std::min(size, sizeof argument));
  }
  return driver.clSetKernelArg(kernel, index, size, value);
}

/// Runs the call on its mapped buffers, and says whether it kept the rules.
bool interpret(cl_command_queue queue, Call call, Size groups, Size group_size) {
  Launch launch{
      *call.kernel, std::as_writable_bytes(std::span(call.arguments)), {}, groups, group_size};
  std::map<cl_mem, void *> mapped;
  for (size_t i = 0; i < call.arguments.size(); ++i)
    if (call.kernel->parameters[i].is_buffer && call.arguments[i] != 0) {
      auto *buffer = std::bit_cast<cl_mem>(call.arguments[i]);
      size_t size = 0;
      driver.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
      if (!mapped.contains(buffer))
        mapped[buffer] =
            driver.clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size,
                                      0, nullptr, nullptr, nullptr);
      launch.buffers.emplace_back(static_cast<std::byte *>(mapped[buffer]), size);
      call.arguments[i] = reinterpret_cast<Bits>(mapped[buffer]);
    }
  bool is_sound = true;
  try {
    run(launch);
  } catch (const std::exception &error) {
    std::cerr << "PTX emulator: " << error.what() << '\n';
    is_sound = false;
  }
  for (const auto &[buffer, bytes] : mapped)
    driver.clEnqueueUnmapMemObject(queue, buffer, bytes, 0, nullptr, nullptr);
  return is_sound;
}

cl_int enqueue(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
               const size_t *global, const size_t *local, cl_uint count, const cl_event *after,
               cl_event *event) {
  std::unique_lock lock(mutex);
  if (!calls.contains(kernel)) {
    lock.unlock();
    return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count,
                                         after, event);
  }
  const Call call = calls[kernel];
  lock.unlock();
  Size groups{1, 1, 1}, group_size{1, 1, 1};
  for (cl_uint axis = 0; axis < dimensions; ++axis) {
    group_size[axis] = local ? local[axis] : 1;
    groups[axis] = global[axis] / group_size[axis];
    if (global[axis] % group_size[axis] != 0)
      return CL_INVALID_WORK_GROUP_SIZE;
  }
  driver.clEnqueueBarrierWithWaitList(queue, count, after, nullptr);
  driver.clFinish(queue);
  if (!interpret(queue, call, groups, group_size))
    return CL_OUT_OF_RESOURCES;
  return driver.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

} // namespace
} // namespace ptx

cl_int clGetLayerInfo(cl_layer_info param_name, size_t, void *param_value, size_t *) {
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  *static_cast<cl_layer_api_version *>(param_value) = CL_LAYER_API_VERSION_100;
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
  using namespace ptx;
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof driver / sizeof(void *));
  std::memcpy(&driver, target_dispatch, *num_entries_ret * sizeof(void *));
  layer = driver;
  layer.clGetPlatformInfo = get_platform_info;
  layer.clGetDeviceInfo = get_device_info;
  layer.clCreateProgramWithSource = create_program;
  layer.clBuildProgram = build_program;
  layer.clCreateKernel = create_kernel;
  layer.clSetKernelArg = set_argument;
  layer.clEnqueueNDRangeKernel = enqueue;
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
