#include "emit/text.hpp"
#include "metacl/command.hpp"
#include "tool/commands.hpp"

#include <fmt/format.h>
#include <kernelbind/base.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kernelbind::tool {
namespace {

/// Keeps freed memory for the next stage, which would otherwise fault it in again page by page.
void tune_allocator() {
#ifdef __GLIBC__
  constexpr int step_bytes = 16 << 20;
  mallopt(M_TOP_PAD, step_bytes);
  mallopt(M_MMAP_THRESHOLD, 2 * step_bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * step_bytes);
#endif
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
  return std::ranges::find(all_commands(), options.command, &CommandInfo::command)->run(options);
}

int run_as_metacl([[maybe_unused]] std::span<const char *const> arguments) {
#ifdef KERNELBIND_WITH_METACL
  return metacl::run(arguments);
#else
  throw std::runtime_error("this kernelbind was built with KERNELBIND_WITH_METACL off");
#endif
}

void report(const char *program, std::string_view message) {
  std::fprintf(stderr, "%s: error: %s\n", program, emit::printable_lines(message).c_str());
}

} // namespace
} // namespace kernelbind::tool

int main(int argc, char **argv) {
  using namespace kernelbind::tool;
  tune_allocator();
  const bool is_metacl = argc > 0 && llvm::sys::path::filename(argv[0]) == "metaCL";
  const char *program = is_metacl ? "metaCL" : "kernelbind";
  try {
    const std::span<const char *const> arguments(argv + std::min(argc, 1), argv + argc);
    const int status = is_metacl ? run_as_metacl(arguments) : run(parse_arguments(arguments));
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return status;
  } catch (const UsageError &error) {
    report(program, error.what());
    std::fprintf(stderr, "See '%s --help'.\n", program);
    return 2;
  } catch (const std::exception &error) {
    report(program, error.what());
    return 1;
  }
}
