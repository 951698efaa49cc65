// Launches that have options of their own.
#include "calls.kb.hpp"
#include "contest.h"
#include "soak.hpp"
#include "support/scratch_folder.hpp"

#include <dlfcn.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace {

/// If set, it stands in for each program that is made from source.
cl_program reused_program = nullptr;

/// `launches(count)` gives each call's kb::launch.
Runner with_launches(const contest &c, bool alternates, auto launches) {
  const auto buffers =
      wrap_buffers<kb::buffer<cl_long>>(c, [](cl_mem raw) { return kb::borrow<cl_long>(raw); });
  return [=] {
    // Stored launches are local variables, as in the rows without options.
    const auto launch_for = launches; // NOLINT(performance-unnecessary-copy-initialization)
    for (cl_int count = 0; count < c.launches; ++count) {
      const cl_int n = alternates ? ALTERNATING_NUMBER(count) : count, i = n & c.changing;
      const auto *b = &buffers[(i & 1) * size_t{buffer_count}];
      const auto f = static_cast<cl_float>(i);
      const cl_long l = i;
      if (c.many)
        calls::many(launch_for(count), MANY_ARGUMENTS(b, n, i, f, l));
      else
        calls::few(launch_for(count), FEW_ARGUMENTS(b, n));
    }
  };
}

/// Does the work of a launch with new options in plain OpenCL, and releases all that it makes.
void build_and_launch(const std::string &source, cl_mem total, cl_mem terms) {
  const auto check = [](cl_int status) {
    if (status != CL_SUCCESS)
      throw std::runtime_error(kb_status_name(status));
  };
  const char *text = source.c_str();
  cl_device_id device = kb_default_device();
  const kb::program_handle program(
      clCreateProgramWithSource(kb_default_context(), 1, &text, nullptr, nullptr));
  check(clBuildProgram(program.handle(), 1, &device, "", nullptr, nullptr));
  const kb::kernel_handle kernel(clCreateKernel(program.handle(), "few", nullptr));
  const cl_int n = 0;
  const size_t global = 1;
  check(clSetKernelArg(kernel.handle(), 0, sizeof(cl_mem), &total));
  check(clSetKernelArg(kernel.handle(), 1, sizeof(cl_mem), &terms));
  check(clSetKernelArg(kernel.handle(), 2, sizeof n, &n));
  check(clEnqueueNDRangeKernel(kb_default_queue(), kernel.handle(), 1, nullptr, &global, nullptr, 0,
                               nullptr, nullptr));
  kb::finish();
  // The cache asks for the binary too, and PoCL then compiles every kernel.
  size_t sizes[16];
  check(clGetProgramInfo(program.handle(), CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, nullptr));
}

} // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
  static const auto real = reinterpret_cast<decltype(&clCreateProgramWithSource)>(
      dlsym(RTLD_NEXT, "clCreateProgramWithSource"));
  if (!reused_program)
    return real(context, count, strings, lengths, errcode_ret);
  *errcode_ret = clRetainProgram(reused_program);
  return reused_program;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                      void *user_data) {
  static const auto real =
      reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  return program == reused_program
             ? CL_SUCCESS
             : real(program, num_devices, device_list, options, pfn_notify, user_data);
}

Runner cpp_alternating(const contest &c) {
  const std::array launches{kb::launch(1).on(c.queue).options(FIRST_OPTIONS),
                            kb::launch(1).on(c.queue).options(SECOND_OPTIONS)};
  return with_launches(c, true, [=](cl_int count) -> auto & { return launches[count & 1]; });
}

Runner cpp_new_launches(const contest &c, bool alternates) {
  if (!alternates)
    return with_launches(c, false, [=](cl_int) { return kb::launch(1).on(c.queue); });
  const std::array options{kb::options(FIRST_OPTIONS), kb::options(SECOND_OPTIONS)};
  return with_launches(
      c, true, [=](cl_int count) { return kb::launch(1).on(c.queue).options(options[count & 1]); });
}

void watch_option_sets(int count, Builds builds) {
  // The sets would push the user's own programs out of the cache.
  const kernelbind::test::ScratchFolder cache;
  kb::set_cache_dir(cache.path().string());
  const kb::buffer<cl_long> total(std::vector<cl_long>{0});
  const kb::buffer<cl_long> terms(std::vector<cl_long>{0});
  kb::program_handle reused;
  if (builds == Builds::reused) {
    kb::set_cache_dir("");
    reused = kb::get_program_with(calls::few, "-DBONUS=1");
    reused_program = reused.handle();
  }
  std::string source;
  for (const char *const *piece = calls_module()->programs[0].source; *piece; ++piece)
    source += *piece;

  std::printf("\n%6s %13s %13s\n", "Sets", "Resident KiB", "Heap KiB");
  for (cl_long serial = 1; serial <= count; ++serial) {
    if (builds == Builds::raw)
      build_and_launch("#define BONUS " + std::to_string(serial) + '\n' + source, total.handle(),
                       terms.handle());
    else
      calls::few(kb::launch(1).options(kb::options().define("BONUS", serial)), total, terms, 0);
    if (total.read()[0] != (reused ? serial : serial * (serial + 1) / 2))
      throw std::runtime_error("a total is wrong");
    if (serial % std::max(count / 10, 1) == 0) {
      const auto heap = mallinfo2();
      std::printf("%6d %13ld %13zu\n", static_cast<int>(serial), resident_kib(),
                  (heap.uordblks + heap.hblkhd) / 1024);
      std::fflush(stdout);
    }
  }
  kb::release_module(calls_module());
  reused_program = nullptr;
  kb::set_cache_dir(nullptr);
}
