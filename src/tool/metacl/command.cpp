#include "tool/metacl/command.hpp"

#include "frontend/compile_database.hpp"
#include "os/file.hpp"
#include "tool/options/options.hpp"

#include <kernelbind/base.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace kernelbind::tool::metacl {
namespace {

struct Options {
  bool help = false;
  bool version = false;
  driver::MetaclRequest request;
  std::string build_path;
  std::vector<std::string> flags_before, flags_after;
  /// What follows `--`. Without one, the flags are in a compilation database.
  std::optional<std::vector<std::string>> flags;
};

struct Value {
  std::string_view option;
  std::string text;

  bool is_true() const {
    const std::string word = llvm::StringRef(text).lower();
    if (word != "true" && word != "1" && word != "false" && word != "0" && !word.empty())
      throw UsageError(fmt::format("--{} takes true or false, not '{}'", option, text));
    return word != "false" && word != "0";
  }
};

void set_runtime(Options &options, const Value &value) {
  if (value.text != "REQUIRED" && value.text != "OPTIONAL" && value.text != "DISABLED")
    throw UsageError(fmt::format("--{} takes REQUIRED, OPTIONAL or DISABLED, not '{}'",
                                 value.option, value.text));
  options.request.writes_shim = value.text != "REQUIRED";
}

struct Option {
  std::string_view name;
  std::string_view value; ///< Empty for a switch, which may be followed by =true or =false.
  std::string_view help;
  void (*apply)(Options &options, const Value &value);
};

constexpr Option option_table[] = {
    {"unified-output-file", "NAME", "Write NAME.c and NAME.h, not a pair for each file",
     [](Options &o, const Value &v) { o.request.unified_name = v.text; }},
    {"split-wrappers", "", "Add _set_args and _enqueue_again",
     [](Options &o, const Value &v) { o.request.style.split_wrappers = v.is_true(); }},
    {"cuda-grid-block", "", "Take the global size as a count of work-groups",
     [](Options &o, const Value &v) { o.request.style.cuda_grid_block = v.is_true(); }},
    {"inline-error-check", "", "Print failures too (the default)",
     [](Options &o, const Value &v) { o.request.style.inline_error_check = v.is_true(); }},
    {"overwrite-files", "", "No effect", [](Options &, const Value &v) { v.is_true(); }},
    {"use-metamorph", "MODE", "REQUIRED; or OPTIONAL (the default) or DISABLED, to write the shim",
     set_runtime},
    {"extra-arg", "FLAG", "Put a flag after the others",
     [](Options &o, const Value &v) { o.flags_after.push_back(v.text); }},
    {"extra-arg-before", "FLAG", "Put a flag before the others",
     [](Options &o, const Value &v) { o.flags_before.push_back(v.text); }},
    {"p", "DIR", "Without '--', take flags from compile_commands.json there",
     [](Options &o, const Value &v) { o.build_path = v.text; }},
    {"version", "", "Print the version",
     [](Options &o, const Value &v) { o.version = v.is_true(); }},
    {"help", "", "Print this help", [](Options &o, const Value &v) { o.help = v.is_true(); }},
};

Options parse_arguments(std::span<const char *const> arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const llvm::StringRef word = *next++;
    if (word == "--") {
      options.flags.emplace(next, arguments.end());
      break;
    }
    if (!word.starts_with("-")) {
      options.request.files.push_back(word.str());
      continue;
    }
    // As in any Clang tool, one dash is as good as two.
    const auto [name, joined] = word.drop_front(word.starts_with("--") ? 2 : 1).split('=');
    const std::string_view wanted = name == "h" ? "help" : name;
    const auto *option = std::ranges::find(option_table, wanted, &Option::name);
    if (option == std::end(option_table))
      throw unknown_option(word.str(), true);
    Value value{option->name, joined.str()};
    if (!option->value.empty() && !word.contains('=')) {
      if (next == arguments.end())
        throw UsageError(fmt::format("{} needs a value: {}", word.str(), option->value));
      value.text = *next++;
    }
    option->apply(options, value);
  }
  return options;
}

std::string help_text() {
  std::string text = "usage: metaCL FILE... [OPTION...] [-- CLANG_FLAG...]\n\n"
                     "Writes MetaCL's wrappers for OpenCL kernels, over kernelbind's runtime.\n\n";
  for (const Option &option : option_table)
    text += fmt::format("  {:<29}{}\n",
                        fmt::format("{}{}{}{}", option.name.size() == 1 ? "-" : "--", option.name,
                                    option.value.empty() ? "[=BOOL]" : "=", option.value),
                        option.help);
  return text;
}

/// The frontend has OpenCL's declarations built in, so their header need not be read.
std::vector<std::string> without_opencl_header(const std::vector<std::string> &flags) {
  std::vector<std::string> kept;
  for (const std::string &flag : flags) {
    const std::size_t equals = flag.starts_with("--include=") ? flag.find('=') : std::string::npos;
    if (flag == "--include" || equals != std::string::npos)
      kept.emplace_back("-include");
    if (flag != "--include")
      kept.push_back(flag.substr(equals + 1));
    if (kept.size() >= 2 && kept.end()[-2] == "-include" &&
        std::filesystem::path(kept.back()).filename() == "opencl-c.h")
      kept.resize(kept.size() - 2);
  }
  return kept;
}

void generate(Options options) {
  if (options.request.files.empty())
    throw UsageError("no kernel file is given");
  for (const std::string &file : options.request.files) {
    std::vector<std::string> flags = options.flags_before;
    llvm::append_range(flags, options.flags ? *options.flags
                                            : frontend::recorded_flags(file, options.build_path));
    llvm::append_range(flags, options.flags_after);
    options.request.flags[file] = without_opencl_header(flags);
  }
  const std::vector<driver::Output> outputs = driver::generate_metacl(options.request);
  driver::write_outputs(outputs);
  // A makefile names these as targets, which must end up newer than the kernels.
  for (const driver::Output &output : outputs)
    os::File(output.path, os::Open::read).touch();
}

} // namespace

void run(std::span<const char *const> arguments) {
  const Options options = parse_arguments(arguments);
  if (options.help)
    fmt::print("{}", help_text());
  else if (options.version)
    fmt::print("metaCL (kernelbind {})\n", kb_version());
  else
    generate(options);
}

} // namespace kernelbind::tool::metacl
