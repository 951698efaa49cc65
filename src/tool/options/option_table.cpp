// Every command and option, and what makes an option's value valid.
#include "offline/targets/targets.hpp"
#include "tool/options/options.hpp"
#include "tool/options/specialising.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace kernelbind::tool {
namespace {

bool is_word(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

bool is_identifier(std::string_view text) { return is_word(text) && !llvm::isDigit(text[0]); }

/// Splits at commas, but for those in brackets: `OP(a,b)=max(a,b),N=4` is two macros.
std::vector<std::string> split_macros(std::string_view list) {
  std::vector<std::string> macros(1);
  int depth = 0;
  for (const char c : list) {
    depth += (c == '(' || c == '{' || c == '[') - (c == ')' || c == '}' || c == ']');
    if (c == ',' && depth == 0)
      macros.emplace_back();
    else
      macros.back() += c;
  }
  return macros;
}

/// Splits NAME=VALUE, where the name must be one of `names`.
std::pair<std::string, std::string> named_value(std::string_view option, const std::string &text,
                                                std::span<const std::string_view> names) {
  const auto [name, value] = llvm::StringRef(text).split('=');
  if (!llvm::is_contained(names, std::string_view(name)) || value.empty())
    throw UsageError(fmt::format("{} takes NAME=VALUE, not '{}'; the names are {}", option, text,
                                 fmt::join(names, ", ")));
  return {name.str(), value.str()};
}

void set_once(std::optional<std::string> &slot, std::string_view option, const std::string &value) {
  if (slot && *slot != value)
    throw UsageError(fmt::format("{} is given twice: '{}' and '{}'", option, *slot, value));
  slot = value;
}

void add_variant(Options &options, const std::string &text) {
  const auto [name, list] = llvm::StringRef(text).split(':');
  driver::Variant variant{name.str(),
                          list.empty() ? std::vector<std::string>() : split_macros(list)};
  const bool names_macros = std::ranges::all_of(variant.macros, [](std::string_view macro) {
    return is_identifier(macro.substr(0, macro.find_first_of("=(")));
  });
  if (!is_word(name) || !names_macros)
    throw UsageError(
        fmt::format("--variant takes NAME:X=V[,Y=W], such as f32:T=float, not '{}'", text));
  if (std::ranges::count(options.reading.variants, variant.name, &driver::Variant::name) != 0)
    throw UsageError(fmt::format("two variants are named '{}'", variant.name));
  options.reading.variants.push_back(std::move(variant));
}

void set_namespace(Options &options, const std::string &name) {
  for (const llvm::StringRef part : llvm::split(name, "::"))
    if (!is_identifier(part))
      throw UsageError(fmt::format("--namespace takes a name such as gpu or a::b, not '{}'", name));
  set_once(options.modules.outer_namespace, "--namespace", name);
}

void set_seed(Options &options, const std::string &text) {
  if (llvm::StringRef(text).getAsInteger(10, options.seed.emplace()))
    throw UsageError(fmt::format("--seed takes a whole number, not '{}'", text));
}

/// The values that --target takes, with `device` in the place of that kind.
std::string target_list(std::string_view device = "device:SELECTOR",
                        std::string_view between = ", ", std::string_view before_last = " or ") {
  std::string list;
  for (const offline::TargetKind *const &kind : offline::target_kinds) {
    if (!list.empty())
      list += &kind + 1 == std::end(offline::target_kinds) ? before_last : between;
    list += kind->name == binary::target::device ? device : kind->name;
  }
  return list;
}

void add_target(Options &options, const std::string &text) {
  const auto [kind, selector] = llvm::StringRef(text).split(':');
  const bool is_device = kind.str() == binary::target::device;
  if (is_device ? selector.empty() : !offline::find_target_kind(text))
    throw UsageError(fmt::format("--target takes {}, not '{}'", target_list(), text));
  const offline::Target target{kind.str(), selector.str()};
  if (!llvm::is_contained(options.binaries.targets, target))
    options.binaries.targets.push_back(target);
}

void add_target_flag(Options &options, const std::string &text) {
  options.binaries.settings.flags.push_back(
      named_value("--target-flag", text, offline::all_words(&offline::TargetKind::flag_scopes)));
}

void set_tool(Options &options, const std::string &text) {
  const auto [name, path] =
      named_value("--tool", text, offline::all_words(&offline::TargetKind::tools));
  options.binaries.settings.tools[name] = path;
}

void set_bank(Options &options, const std::string &text) {
  const std::size_t equals = text.find('=');
  const std::string bank = text.substr(equals + 1);
  const bool is_name = llvm::all_of(
      bank, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_[]:").contains(c); });
  if (bank.empty() || !is_name || equals == 0)
    throw UsageError(
        fmt::format("--bank takes [KERNEL.PARAM=]BANK, such as vadd.x=DDR[1], not '{}'", text));
  options.binaries.settings.banks[equals == std::string::npos ? "" : text.substr(0, equals)] = bank;
}

void set_compute_units(Options &options, const std::string &text) {
  constexpr unsigned most = 128; // XRT's limit for a whole device
  const auto [kernel, number] = llvm::StringRef(text).split('=');
  unsigned units = 0;
  if (number.getAsInteger(10, units) || units == 0 || units > most)
    throw UsageError(
        fmt::format("--compute-units takes KERNEL=N, with N from 1 to {}, not '{}'", most, text));
  options.binaries.settings.compute_units[kernel.str()] = units;
}

void add_dimension(Options &options, const std::string &text) {
  const auto [name, number] = llvm::StringRef(text).rsplit('=');
  std::int64_t size = 0;
  if (name.empty() || number.getAsInteger(10, size) || size <= 0)
    throw UsageError(fmt::format("--dimension takes NAME=SIZE, such as batch=4, not '{}'", text));
  if (options.models.dimensions.try_emplace(name.str(), size).first->second != size)
    throw UsageError(fmt::format("--dimension gives '{}' two sizes", name.str()));
}

void set_memory_budget(Options &options, const std::string &text) {
  llvm::StringRef digits = text;
  const unsigned shift = digits.consume_back("K")   ? 10
                         : digits.consume_back("M") ? 20
                         : digits.consume_back("G") ? 30
                                                    : 0;
  std::uint64_t count = 0;
  if (digits.getAsInteger(10, count) || count << shift >> shift != count)
    throw UsageError(fmt::format(
        "--memory-budget takes bytes, such as 300000, 512K, 64M or 2G, not '{}'", text));
  if (options.models.memory_budget.value_or(count << shift) != count << shift)
    throw UsageError("--memory-budget is given twice");
  options.models.memory_budget = count << shift;
}

void set_precision(Options &options, const std::string &name) {
  constexpr std::array names{"f32", "tf32", "f16"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw UsageError(fmt::format("--precision takes f32, tf32 or f16, not '{}'", name));
  set_once(options.precision, "--precision", name);
  options.models.precision = static_cast<onnx::Precision>(found - names.begin());
}

double parse_tolerance(const std::string &option, const std::string &text) {
  double value = 0;
  if (llvm::StringRef(text).getAsDouble(value) || !std::isfinite(value) || value < 0)
    throw UsageError(fmt::format("{} takes a number such as 1e-4, not '{}'", option, text));
  return value;
}

const auto vendor_dialects = std::span(ir::dialect_names).subspan(1);
const std::string dialect_choices = fmt::format("{}", fmt::join(vendor_dialects, "|"));

void set_dialect(Options &options, const std::string &name) {
  const auto found = std::ranges::find(ir::dialect_names, name);
  if (found == ir::dialect_names.end())
    throw UsageError(fmt::format("--dialect takes {} or standard, not '{}'",
                                 fmt::join(vendor_dialects, ", "), name));
  options.reading.common.dialect = static_cast<ir::Dialect>(found - ir::dialect_names.begin());
}

void add_flags(Options &options, std::initializer_list<std::string> flags) {
  llvm::append_range(options.reading.common.flags, flags);
}

using Value = const std::string &;
constexpr unsigned makes_binaries = Generate | Compile | Onnx | Sycl;
constexpr unsigned makes_modules = Generate | Onnx;
constexpr unsigned reads_kernels = Generate | Inspect | Compile;
constexpr unsigned any_command = ~0U;

const std::string target_help = "Compile for " + target_list();
const std::string target_choices = target_list("device:gpu|device:cpu|device:fpga", "|", "|");

const Option option_table[] = {
    {"-o", "DIR", makes_binaries, "Write there, not to the working folder; for compile, a file",
     [](Options &o, Value value) { set_once(o.output, "-o", value); }},
    {"--module", "NAME", makes_modules | Sycl, "Put all files in one module, not a module a file",
     [](Options &o, Value value) { set_once(o.modules.name, "--module", value); }},
    {"--concatenate", "", reads_kernels, "Make the files one program, in the order given",
     [](Options &o, Value) { o.reading.concatenates = true; }},
    {"--namespace", "OUTER", makes_modules, "Nest the C++ names in this namespace", set_namespace},
    {"--owner", "NAME", makes_modules | Sycl,
     "Name the library or program, to keep its modules apart",
     [](Options &o, Value value) { o.modules.owner = value; }},
    {"--depfile", "FILE", makes_binaries, "List the files that were read, for Make or Ninja",
     [](Options &o, Value value) { set_once(o.depfile, "--depfile", value); }},
    {"--headers-only", "", makes_modules, "Write just the headers, for editors and linters",
     [](Options &o, Value) { o.modules.headers_only = true; }},
    {"-D", "X[=V]", reads_kernels | Sycl, "Define a macro, here and at run time",
     [](Options &o, Value value) { add_flags(o, {"-D" + value}); }},
    {"-U", "X", reads_kernels | Sycl, "Undefine a macro",
     [](Options &o, Value value) { add_flags(o, {"-U" + value}); }},
    {"-I", "DIR", reads_kernels | Sycl, "Search there for included files",
     [](Options &o, Value value) { add_flags(o, {"-I", value}); }},
    {"-include", "FILE", reads_kernels | Sycl, "Read this file before each source",
     [](Options &o, Value value) { add_flags(o, {"-include", value}); }},
    {"--flags-file", "FILE", Sycl, "Take the C++ compiler's flags from there, one on each line",
     [](Options &o, Value value) { o.flag_files.push_back(value); }},
    {"-cl-", "FLAG", reads_kernels | Sycl, "An OpenCL build option, such as -cl-std=CL2.0",
     [](Options &o, Value value) { add_flags(o, {"-cl-" + value}); },
     "std=CL1.2|std=CL2.0|std=CL3.0|fast-relaxed-math"},
    {"-O", "LEVEL", reads_kernels, "A level of optimisation, for the drivers that have them",
     [](Options &o, Value value) { add_flags(o, {"-O" + value}); }, "0|1|2|3"},
    {"-w", "", reads_kernels, "Print no warnings", [](Options &o, Value) { add_flags(o, {"-w"}); }},
    {"-Werror", "", reads_kernels, "Make warnings errors",
     [](Options &o, Value) { add_flags(o, {"-Werror"}); }},
    {"--variant", "NAME:X=V[,Y=W]", reads_kernels, "Make a set of wrappers under these macros",
     add_variant},
    {"--require", "NAME=SAMPLE", reads_kernels, "Parse with the sample; each build needs a value",
     add_requirement},
    {"--options-for", "SELECTOR=FLAGS", reads_kernels | Sycl,
     "Build with these flags on matching devices", add_device_options},
    {"--export", "GLOB", Generate, "Give the host these numeric macros and constants", add_export},
    {"--allow-unused", "", Generate, "Accept an --export or --require that no file uses",
     [](Options &o, Value) { o.reading.allows_unused = true; }},
    {"--dialect", dialect_choices, reads_kernels, "Accept a vendor's extensions", set_dialect},
    {"--signatures-only", "", reads_kernels, "Pass over function bodies and their errors",
     [](Options &o, Value) { o.reading.common.signatures_only = true; }},
    {"--checked", "", Generate | Sycl, "Make the kernels check each access to memory as they run",
     [](Options &o, Value) { o.reading.is_checked = true; }},
    {"--target", "TARGET", makes_binaries, target_help, add_target, target_choices},
    {"--binary", "FILE", makes_modules | Sycl, "Take a device binary that was made elsewhere",
     [](Options &o, Value value) { o.binaries.files.push_back(value); }},
    {"--link", "FILE", Generate | Compile, "Link in a further source, an object or a library",
     [](Options &o, Value value) { o.binaries.links.push_back(value); }},
    {"--no-source", "", makes_binaries, "Keep the source out of the module and its binaries",
     [](Options &o, Value) { o.binaries.settings.hides_source = true; }},
    {"--no-embed", "", makes_modules | Sycl, "Search for the binaries at run time",
     [](Options &o, Value) { o.binaries.embed = false; }},
    {"--embed-as-text", "", makes_modules,
     "Write large binaries and weights in NAME.kb.c, for MSVC",
     [](Options &o, Value) { o.modules.embeds_as_text = true; }},
    {"--binary-dir", "DIR", makes_modules | Sycl, "Write the binaries that are not embedded there",
     [](Options &o, Value value) { set_once(o.binaries.folder, "--binary-dir", value); }},
    {"--object", "", Compile, "Make a library for --link, of one or more files",
     [](Options &o, Value) { o.makes_object = true; }},
    {"--raw", "", Compile, "Write the compiler's own file, for a vendor's tools",
     [](Options &o, Value) { o.raw = true; }},
    {"--board", "NAME", makes_binaries, "The board, for intel-fpga",
     [](Options &o, Value value) { set_once(o.binaries.settings.board, "--board", value); }},
    {"--platform", "NAME", makes_binaries, "The platform, for xilinx",
     [](Options &o, Value value) { set_once(o.binaries.settings.platform, "--platform", value); }},
    {"--bank", "[KERNEL.PARAM=]BANK", makes_binaries, "A buffer's memory bank, for xilinx",
     set_bank},
    {"--compute-units", "KERNEL=N", makes_binaries, "Copies of a kernel, for xilinx",
     set_compute_units},
    {"--target-flag", "TARGET=FLAG", makes_binaries, "Give one more word to a target's compiler",
     add_target_flag},
    {"--tool", "NAME=PATH", makes_binaries, "Say where aoc, v++ or another outside tool is",
     set_tool},
    {"--dry-run", "", makes_binaries, "Print the outside tools' commands, and write nothing",
     [](Options &o, Value) { o.binaries.settings.dry_run = true; }},
    {"--builtin", "NAME_OR_GLOB", Generate | Builtins, "Make wrappers of these built-in kernels",
     [](Options &o, Value value) { o.builtins.push_back(value); }},
    {"--registry", "DIR", makes_modules | Builtins, "Add the built-in kernels of this folder",
     [](Options &o, Value value) { o.registries.push_back(value); }},
    {"--dimension", "NAME=SIZE", makes_modules, "Fix a size that a model leaves open",
     add_dimension},
    {"--memory-budget", "BYTES", makes_modules, "Keep a model's buffers within this, such as 64M",
     set_memory_budget},
    {"--precision", "f32|tf32|f16", makes_modules, "What a GPU may round a model's products to",
     set_precision},
    {"--plan", "", Onnx, "Print the calls that the model becomes",
     [](Options &o, Value) { o.prints_plan = true; }},
    {"--check", "DIR", Onnx, "Run the model on this ONNX test data, and compare",
     [](Options &o, Value value) { set_once(o.check, "--check", value); }},
    {"--strict", "", Onnx, "Fail --check if the model cannot also be generated",
     [](Options &o, Value) { o.is_strict = true; }},
    {"--rtol", "NUMBER", Onnx,
     "The relative tolerance of --check; by default 1e-3, or 5e-3 for halves",
     [](Options &o, Value value) { o.relative_tolerance = parse_tolerance("--rtol", value); }},
    {"--atol", "NUMBER", Onnx,
     "The absolute tolerance of --check; by default 1e-7, or 1e-3 for halves",
     [](Options &o, Value value) { o.absolute_tolerance = parse_tolerance("--atol", value); }},
    {"--device", "SELECTOR", Builtins | Onnx, "Only this device, named as in KERNELBIND_DEVICE",
     [](Options &o, Value value) { set_once(o.device, "--device", value); }, "gpu|cpu|fpga"},
    {"--implementation", "NAME[,...]", Builtins, "Verify these, even if tuned for other devices",
     [](Options &o, Value value) { set_once(o.implementation, "--implementation", value); }},
    {"--seed", "NUMBER", Builtins, "Verify with other random shapes and data", set_seed},
    {"--markdown", "", Builtins, "List the built-ins' signatures as a Markdown table",
     [](Options &o, Value) { o.markdown = true; }},
    {"--json", "", Inspect | Devices | Builtins, "Print JSON, not a table",
     [](Options &o, Value) { o.json = true; }},
    {"--completion", "bash|zsh|fish", Generate, "Print a shell's completion script",
     [](Options &o, Value value) { set_once(o.completion, "--completion", value); }},
    {"--man-page", "", Generate, "Print the man page",
     [](Options &o, Value) { o.man_page = true; }},
    {"--version", "", any_command, "Print the version",
     [](Options &o, Value) { o.version = true; }},
    {"--help", "", any_command, "Print this help", [](Options &o, Value) { o.help = true; }},
};

constexpr CommandInfo command_table[] = {
    {Generate, "", "FILE... [OPTION...] [-- CLANG_FLAG...]",
     "Write NAME.kb.h (C), NAME.kb.hpp (C++) and NAME.kb.c for each module"},
    {Inspect, "inspect", "FILE... [--json] [OPTION...] [-- CLANG_FLAG...]",
     "Show kernels, their parameters and the layout of their types"},
    {Compile, "compile", "FILE --target TARGET -o OUT [OPTION...] [-- CLANG_FLAG...]",
     "Make a device binary, for --binary"},
    {Devices, "devices", "[--json]", "List the OpenCL devices"},
    {Builtins, "builtins", "list | show | verify [NAME_OR_GLOB...] [OPTION...]",
     "Show the built-ins and their implementations, or check those against the reference kernels",
     "list|show|verify"},
    {Onnx, "onnx", "MODEL [--plan] [--check DIR] [OPTION...]",
     "Write a module that runs an ONNX model as calls of built-ins, or check it on test data"},
    {Sycl, "sycl", "FILE [OPTION...] [-- CXX_FLAG...]",
     "Write NAME.sycl.cpp and NAME.kernels.cpp, to compile in place of a SYCL source"},
};

} // namespace

std::span<const Option> all_options() { return option_table; }
std::span<const CommandInfo> all_commands() { return command_table; }

} // namespace kernelbind::tool
