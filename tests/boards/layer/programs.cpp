// Bitstreams, programs and kernels.
#include "layer.hpp"

namespace kernelbind::test::board {
namespace {

/// What the stand-in for aoc and v++ puts ahead of the source.
constexpr std::string_view bitstream_mark = "// bitstream\n";

constexpr const char *built_in_source =
    "kernel void built_in(global int *a, global int *b, global int *sum) {"
    "  sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)]; }";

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
  // XRT's kernel driver refuses another bitstream while a bank holds a buffer.
  if (is_xrt && bytes != last &&
      std::ranges::any_of(state.memory, [](auto &each) { return each.second.bank >= 0; }))
    return refuse(CL_INVALID_PROGRAM, status);
  last = bytes;
  ++state.loads;
  return create_from_text(context, bytes, status);
}

void count_kernel(cl_kernel handle, int change) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.kernels.find(handle);
  if (found != state.kernels.end() && (found->second.references += change) == 0)
    count_program(state.kernels.extract(found).mapped().program, -1);
}

} // namespace

void count_program(cl_program handle, int change) {
  const std::lock_guard lock(state.mutex);
  const auto found = state.programs.find(handle);
  if (found != state.programs.end() && (found->second.references += change) == 0)
    state.programs.erase(found);
}

void install_programs() {
  layer.clCreateProgramWithSource = [](cl_context context, cl_uint count, const char **parts,
                                       const size_t *sizes, cl_int *status) -> cl_program {
    if (is_set("BOARD_BITSTREAMS"))
      return refuse(CL_INVALID_OPERATION, status);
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
  layer.clCreateProgramWithBuiltInKernels = [](cl_context context, cl_uint, const cl_device_id *,
                                               const char *, cl_int *status) {
    return create_from_text(context, built_in_source, status);
  };
  layer.clLinkProgram = [](auto... arguments) {
    cl_program made = driver.clLinkProgram(arguments...);
    if (const std::lock_guard lock(state.mutex); made)
      state.programs[made] = {};
    return made;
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
  layer.clCreateKernel = [](cl_program program, const char *name, cl_int *status) {
    cl_kernel made =
        driver.clCreateKernel(program, std::strchr(name, '.') ? "built_in" : name, status);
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
      if (is_xrt && value && size == sizeof(cl_mem) && !memory &&
          state.programs.at(kernel.program).is_bitstream)
        die("a null buffer was dereferenced"); // No test's bitstream takes a long or a double.
      if (state.memory.contains(memory)) {
        if (const cl_int failure = is_xrt ? bind_argument(memory, index) : CL_SUCCESS)
          return failure;
        kernel.arguments[index] = memory;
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

} // namespace kernelbind::test::board
