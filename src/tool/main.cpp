#include "emit/text.hpp"
#include "tool/commands.hpp"

#include <fmt/format.h>
#include <kernelbind/base.h>
#include <llvm/Config/llvm-config.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace kernelbind::tool {
namespace {

int run(const Options &options) {
  if (options.help) {
    fmt::print("{}", help_text());
    return 0;
  }
  if (options.version) {
    fmt::print("kernelbind {} (Clang {})\n", kb_version(), LLVM_VERSION_STRING);
    return 0;
  }
  return std::ranges::find(all_commands(), options.command, &CommandInfo::command)->run(options);
}

void report(std::string_view message) {
  std::fprintf(stderr, "kernelbind: error: %s\n", emit::printable_lines(message).c_str());
}

} // namespace
} // namespace kernelbind::tool

int main(int argc, char **argv) {
  using namespace kernelbind::tool;
  try {
    const int status = run(parse_arguments({argv + std::min(argc, 1), argv + argc}));
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
    return status;
  } catch (const UsageError &error) {
    report(error.what());
    std::fputs("See 'kernelbind --help'.\n", stderr);
    return 2;
  } catch (const std::exception &error) {
    report(error.what());
    return 1;
  }
}
