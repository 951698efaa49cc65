#include "os/command.hpp"
#include "support/printable.hpp"
#include "tool/commands/commands.hpp"
#include "tool/metacl/command.hpp"

#include <fmt/format.h>
#include <kernelbind/base.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace kernelbind::tool {
namespace {

/// LLVM reports a failed allocation in its own way, even from its static constructors.
[[gnu::constructor(101)]] void handle_llvm_allocation_failures() {
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { os::exit_out_of_memory(); });
}

int run(const Options &options) {
  if (options.help) {
    fmt::print("{}", help_text());
    return 0;
  }
  if (options.version) {
    fmt::print("kernelbind {} (Clang {})\n", kb_version(), LLVM_VERSION_STRING);
    return 0;
  }
  if (options.man_page || options.completion) {
    fmt::print("{}", options.man_page ? man_page() : completion_script(*options.completion));
    return 0;
  }
  const std::map<Command, int (*)(const Options &)> commands{
      {Generate, run_generate}, {Inspect, run_inspect},   {Compile, run_compile},
      {Devices, run_devices},   {Builtins, run_builtins}, {Onnx, run_onnx},
      {Sycl, run_sycl}};
  return commands.at(options.command)(options);
}

int run_as_metacl([[maybe_unused]] std::span<const char *const> arguments) {
#ifdef KERNELBIND_WITH_METACL
  metacl::run(arguments);
  return 0;
#else
  throw std::runtime_error("this kernelbind was built with KERNELBIND_WITH_METACL off");
#endif
}

void report(const char *program, std::string_view message) {
  std::fprintf(stderr, "%s: error: %s\n", program, support::printable_lines(message).c_str());
}

} // namespace
} // namespace kernelbind::tool

int main(int argc, char **argv) {
  using namespace kernelbind::tool;
  kernelbind::os::keep_freed_memory();
  // A binary must be built from the text that its record describes.
  kernelbind::os::set_variable("KERNELBIND_SOURCE_DIR", "");
  const bool is_metacl = argc > 0 && llvm::sys::path::filename(argv[0]) == "metaCL";
  const char *program = is_metacl ? "metaCL" : "kernelbind";
  try {
    const std::span<const char *const> arguments(argv + std::min(argc, 1), argv + argc);
    const int status = is_metacl ? run_as_metacl(arguments) : run(parse_arguments(arguments));
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return status;
  } catch (const kernelbind::driver::ParseError &) {
    return 1;
  } catch (const UsageError &error) {
    report(program, error.what());
    std::fprintf(stderr, "See '%s --help'.\n", program);
    return 2;
  } catch (const std::exception &error) {
    report(program, error.what());
    return 1;
  }
}
