// The target device:SELECTOR. The runtime does the building, so a binary is built, linked and
// checked against the wrappers exactly as its source would be at a launch.
#include "emit/tables/loaded.hpp"
#include "offline/plan/device_options.hpp"
#include "offline/targets/targets.hpp"
#include "os/command.hpp"

#include <fmt/format.h>
#include <kernelbind/device.hpp>
#include <kernelbind/module.hpp>
#include <kernelbind/queue.hpp>

namespace kernelbind::offline {
namespace {

/// The program with nothing but its source and what is linked with it.
ir::Program source_program(const Job &job) {
  ir::Program program = job.program;
  program.is_library = job.makes_object;
  if (program.is_library)
    program.kernels.clear();
  for (ir::Kernel &kernel : program.kernels)
    kernel.builtin.reset();
  program.binaries.clear();
  for (const Object &object : job.objects)
    if (object.target == binary::target::device)
      program.binaries.push_back({object.path, object.bytes, object.is_recorded, true});
  return program;
}

/// The program's context has one device.
std::string binary_of(cl_program program) {
  std::size_t size = 0;
  cl_int status = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr);
  std::string bytes(size, '\0');
  char *start = bytes.data();
  if (status == CL_SUCCESS && size != 0)
    status = clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr);
  if (status != CL_SUCCESS || size == 0)
    throw std::runtime_error(
        fmt::format("the driver gives no binary of the program ({})", kb_status_name(status)));
  return bytes;
}

} // namespace

std::string build_with_driver(const Job &job, binary::Record &record) {
  if (job.program.has_cpp())
    throw std::runtime_error(
        fmt::format("drivers do not compile C++ for OpenCL; use the target spirv or ptx for {}",
                    job.program.file));
  // A binary to ship must be built now, and the cache must not keep a library.
  os::set_variable("KERNELBIND_CACHE_DIR", "");

  const kb::device device = kb::find_device(job.target.selector);
  record.platform = device.platform_name();
  record.device = device.name();
  record.driver = device.info<std::string>(CL_DRIVER_VERSION);
  record.selectors = selectors_for(job.program, {device.kind(), record.device, record.platform});

  const kb::queue queue(device);
  const emit::LoadedModule module({job.program.file, {source_program(job)}});
  kb::build(module.handle(), queue.handle());
  kb_kernel any{}; // The runtime finds a program by one of its kernels, and a library has none.
  any.module = module.handle();
  any.name = any.wrapper_name = "any";
  any.location = job.program.file.c_str();
  return binary_of(kb::get_program(&std::as_const(any), queue.handle()).handle());
}

constinit const TargetKind device_target{.name = binary::target::device};

} // namespace kernelbind::offline
