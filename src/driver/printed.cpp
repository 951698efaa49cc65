#include "driver/printed.hpp"

#include "frontend/input/flags.hpp"
#include "frontend/parse.hpp"
#include "offline/plan/plan.hpp"
#include "sycl/run_outliner.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace kernelbind::driver {
namespace {

/// Its problems are a line each.
sycl::Printed printed_from(const ir::Program &program) {
  const auto refuse = [](const std::string &reason) { return sycl::Printed{"", reason + '\n'}; };
  if (!program.linked_sources.empty())
    return refuse("it is linked with other files");
  if (program.dialect != ir::Dialect::Standard)
    return refuse("it is in a vendor's dialect");
  if (!program.required_macros.empty() ||
      llvm::any_of(program.device_options, [](const ir::DeviceOptions &device) {
        return llvm::any_of(device.options, [](const std::string &flag) {
          return flag.starts_with("-D") || flag.starts_with("-U");
        });
      }))
    return refuse("--require or --options-for leaves its macros to run time");

  std::vector<std::string> flags{"-cl-std=CLC++2021", "-Xclang",
                                 frontend::without_vendor_extensions};
  llvm::copy_if(program.options, std::back_inserter(flags), [](const std::string &flag) {
    return flag.starts_with("-cl-") && flag != "-cl-opt-disable" && flag != "-cl-no-subgroup-ifp";
  });
  // Drivers define the version, and Clang does not.
  const int version =
      llvm::is_contained(flags, "-cl-std=CLC++1.0") || llvm::is_contained(flags, "-cl-std=CLC++")
          ? 200
          : 300;
  sycl::Printed printed;
  try {
    printed = sycl::run_printer(fmt::format("#define __OPENCL_VERSION__ {}\n{}", version,
                                            offline::with_macros(program, program.source)),
                                flags);
  } catch (const std::runtime_error &error) {
    return refuse(error.what());
  }
  if (!printed.problems.empty())
    return printed;

  // The printer passes on any built-in function, and only those of OpenCL C 1.2 are everywhere.
  frontend::Request request;
  request.path = "printed.cl";
  request.flags = {"-cl-std=CL1.2", "-w"};
  request.memory_files[request.path] = printed.text;
  const frontend::Result parsed = frontend::parse(request);
  if (!parsed.program) {
    const llvm::StringRef first =
        llvm::StringRef(parsed.messages).split(": error: ").second.split('\n').first;
    return refuse("it needs more than OpenCL C 1.2 has: " + first.split(';').first.str());
  }
  return printed;
}

} // namespace

void add_printed_source(ir::Program &program) {
  sycl::Printed printed = printed_from(program);
  program.printed_source = std::move(printed.text);
  if (printed.problems.empty())
    return;
  fmt::print(
      stderr,
      "kernelbind: warning: {} is C++ for OpenCL, and runs only from a binary; add "
      "--target spirv or --target ptx\nkernelbind: note: it cannot be turned into OpenCL C:\n",
      program.file);
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(printed.problems).rtrim(), '\n'))
    fmt::print(stderr, "  {}\n", line.str());
}

} // namespace kernelbind::driver
