// The help and the man page, made from the table of options.
#include "support/printable.hpp"
#include "tool/options/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <kernelbind/base.h>

namespace kernelbind::tool {
namespace {

constexpr std::string_view examples = R"(
  kernelbind blas.cl -o generated -D TILE=16 -I include
  kernelbind a.cl b.cl --module physics --depfile physics.d
  kernelbind blas.cl --variant f32:T=float --variant f64:T=double
  kernelbind blas.cl --target spirv --target ptx --no-source
  kernelbind inspect blas.cl --json
)";
constexpr std::string_view how_to_compile =
    "Compile NAME.kb.c into your program, with `pkg-config --cflags --libs kernelbind`.";
constexpr std::string_view exit_statuses = "0 done, 1 bad input or a failed check, 2 bad usage.";

constexpr std::string_view man_template = R"(.TH KERNELBIND 1 "" "kernelbind {version}"
.SH NAME
kernelbind \- turn OpenCL kernels into typed C and C++ calls
.SH SYNOPSIS
.nf
{synopsis}.fi
.SH DESCRIPTION
kernelbind reads OpenCL kernels with Clang, and writes wrappers with which a wrong call fails to
compile.
Each file becomes a module, named after its stem.
{how_to_compile}
Generating needs no OpenCL driver.
.SH COMMANDS
{commands}.SH OPTIONS
Each is followed by the commands that take it.
{options}.SH ENVIRONMENT
Programs that use the wrappers read these too.
.TP
.B KERNELBIND_DEVICE
The default device: gpu, cpu, fpga, an index from
.BR "kernelbind devices" ,
or part of a device's or platform's name.
.TP
.B KERNELBIND_CACHE_DIR
Where built programs and tuning results are kept.
If it is empty, none are.
.TP
.B KERNELBIND_BINARY_PATH
Folders to search for device binaries that are not embedded.
.TP
.B KERNELBIND_SOURCE_DIR
Folders from which a program reads its kernel files, in place of the embedded ones.
The command itself ignores it.
.TP
.B KERNELBIND_TRACE
A file to write a trace to, for Perfetto or Chrome.
.SH EXIT STATUS
{exit_statuses}
.SH EXAMPLES
.nf{examples}.fi
.SH SEE ALSO
The manual, which starts at
.I share/doc/kernelbind/README.md
in the folder that kernelbind is installed in.
)";

std::string roff_text(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '`' ? "\\(ga" : std::string(1, c);
  return escaped;
}

std::string_view gap_before_value(const Option &option) {
  return option.value.empty() || option.name.ends_with('-') ? "" : " ";
}

std::string invocation(const CommandInfo &command) {
  return fmt::format("kernelbind{}{}", command.name.empty() ? "" : " ", command.name);
}

} // namespace

std::string help_text() {
  std::string text = "kernelbind turns OpenCL kernels into typed C and C++ calls.\n\nUsage:\n";
  for (const CommandInfo &command : all_commands())
    text += fmt::format("  {} {}\n      {}\n", invocation(command), command.usage, command.summary);
  std::vector<support::Row> rows;
  for (const Option &option : all_options())
    rows.push_back({fmt::format("{}{}{}", option.name, gap_before_value(option), option.value),
                    std::string(option.help)});
  return fmt::format("{}\nOptions:\n{}\nExamples:{}\n{}\nExit status: {}\n", text,
                     support::render_columns(rows, "  "), examples, how_to_compile, exit_statuses);
}

std::string man_page() {
  using namespace fmt::literals;
  std::string synopsis, commands, options;
  for (const CommandInfo &command : all_commands()) {
    synopsis += fmt::format("\\fB{}\\fR {}\n", invocation(command), roff_text(command.usage));
    commands += fmt::format(".TP\n.B {}\n{}.\n", invocation(command), roff_text(command.summary));
  }
  for (const Option &option : all_options())
    options += fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{} ({}).\n", roff_text(option.name),
                           gap_before_value(option), roff_text(option.value),
                           roff_text(option.help), commands_taking(option));
  return fmt::format(man_template, "version"_a = kb_version(), "synopsis"_a = synopsis,
                     "how_to_compile"_a = roff_text(how_to_compile), "commands"_a = commands,
                     "options"_a = options, "exit_statuses"_a = exit_statuses,
                     "examples"_a = roff_text(examples));
}

} // namespace kernelbind::tool
