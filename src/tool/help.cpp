#include "emit/columns.hpp"
#include "tool/commands.hpp"

#include <fmt/format.h>

namespace kernelbind::tool {
namespace {

constexpr std::string_view examples = R"(
Examples:
  kernelbind blas.cl -o generated -D TILE=16 -I include
  kernelbind a.cl b.cl --module physics --depfile physics.d
  kernelbind blas.cl --variant f32:T=float --variant f64:T=double
  kernelbind blas.cl --target spirv --target ptx --no-source
  kernelbind inspect blas.cl --json

Compile NAME.kb.c into your program, with `pkg-config --cflags --libs kernelbind`.
Exit status: 0 done, 1 bad input or a failed check, 2 bad usage.
)";

} // namespace

std::string help_text() {
  std::string text = "kernelbind turns OpenCL kernels into typed C and C++ calls.\n\nUsage:\n";
  for (const CommandInfo &command : all_commands())
    text += fmt::format("  kernelbind {}{}{}\n      {}\n", command.name,
                        command.name.empty() ? "" : " ", command.usage, command.summary);
  std::vector<emit::Row> rows;
  for (const Option &option : all_options()) {
    const bool joins = option.value.empty() || option.name.ends_with('-');
    rows.push_back({fmt::format("{}{}{}", option.name, joins ? "" : " ", option.value),
                    std::string(option.help)});
  }
  return fmt::format("{}\nOptions:\n{}{}", text, emit::render_columns(rows, "  "), examples);
}

} // namespace kernelbind::tool
