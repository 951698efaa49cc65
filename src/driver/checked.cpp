#include "driver/checked.hpp"

#include "frontend/instrument/instrument.hpp"
#include "support/printable.hpp"

#include <fmt/format.h>

namespace kernelbind::driver {

void add_checked_forms(std::vector<ir::Program> &programs, const ReadSettings &settings) {
  std::set<std::string> printed; // Variants, and files with a common header, have the same gaps.
  const auto list = [&](const std::string &place, const std::string &text) {
    if (const std::string line = fmt::format("{}: note: {}", place, text);
        printed.insert(line).second)
      fmt::print(stderr, "{}\n", support::printable(line));
  };
  for (ir::Program &program : programs) {
    if (program.kernels.empty())
      continue;
    if (program.has_cpp()) {
      list(program.file,
           "the file is not checked: --checked takes OpenCL C, and not C++ for OpenCL");
      continue;
    }
    frontend::Request request = settings.common;
    request.path = program.file;
    for (const std::string &macro : program.variant_macros)
      request.flags.push_back("-D" + macro);
    frontend::Instrumented made = frontend::add_checks(program, request);
    for (const auto &[place, text] : made.gaps)
      list(place, text);
    program.checked_form = std::make_shared<ir::Program>(std::move(made.program));
  }
}

} // namespace kernelbind::driver
