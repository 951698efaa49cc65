#include "offline/execute.hpp"

#include "emit/interface.hpp"
#include "offline/process.hpp"
#include "os/file.hpp"
#include "support/significant_text.hpp"
#include "support/temporary_files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include <sys/stat.h>

#include <algorithm>

namespace kernelbind::offline {
namespace {

namespace fs = std::filesystem;

void write_inputs(const Plan &plan, const fs::path &folder) {
  for (const InputFile &file : plan.files)
    write_file(folder / file.name, file.bytes);
}

/// `advice` follows the error of a tool that ran.
void run(const Step &step, const fs::path &folder, std::string_view advice = "") {
  const std::string &name = step.command.front();
  const std::optional<std::string> path = find_program(name);
  if (!path)
    throw std::runtime_error(
        fmt::format("cannot find '{}' for {}; {}", name, step.summary, step.if_missing));
  const fs::path output = folder / step.output;
  fs::remove(output);
  std::optional<std::string> failure = run_program(*path, step.command, folder);
  if (!failure && (!fs::is_regular_file(output) || fs::file_size(output) == 0))
    failure = "wrote no " + step.output;
  if (!failure)
    return;
  fs::remove(output);
  throw std::runtime_error(fmt::format("{} {} while {}{}", name, *failure, step.summary, advice));
}

/// What a step's output was made from and what it was, kept in a file beside it.
class Stamp {
public:
  Stamp(const Plan &plan, const Step &step, const fs::path &folder)
      : output_(folder / step.output), path_(output_.string() + ".stamp") {
    std::string parts = quoted_command({step.command.begin() + 1, step.command.end()});
    for (const std::string &input : step.inputs) {
      const auto file = std::ranges::find(plan.files, input, &InputFile::name);
      const bool is_source = file != plan.files.end() && file->is_source;
      parts += emit::digest_of(is_source ? support::significant_text(file->bytes)
                                         : read_file(folder / input));
    }
    inputs_ = emit::digest_of(parts);
    // Each version is installed in a folder of its own.
    if (const auto tool_path = find_program(step.command.front()))
      tool_ = fs::canonical(*tool_path);
  }

  /// Where the tool is not installed, what any version of it made will do.
  bool is_current() const {
    if (!fs::exists(path_) || !fs::exists(output_))
      return false;
    const std::string stored = read_file(path_);
    if (tool_.empty())
      return stored.starts_with(text());
    // Release 0.1 stored no environment, and a bitstream takes hours to make again.
    return stored == text() + environment() || stored == text();
  }

  void store() const { write_file(path_, text() + environment()); }

private:
  /// What tells the vendors' tools where a board's files and the synthesis tools are.
  static std::string environment() {
    std::string lines;
    for (const char *name : {"AOCL_BOARD_PACKAGE_ROOT", "QUARTUS_ROOTDIR_OVERRIDE",
                             "PLATFORM_REPO_PATHS", "XILINX_VIVADO"}) {
      const char *value = std::getenv(name);
      lines += fmt::format("\n{}={}", name, value ? value : "");
    }
    return lines;
  }

  std::string text() const {
    return fmt::format("kernelbind step 1\n{}\n{}\n{}", inputs_,
                       emit::digest_of(read_file(output_)), tool_);
  }

  fs::path output_, path_;
  std::string inputs_, tool_;
};

/// A second build in the folder waits, and then finds the work done.
os::File lock(const fs::path &folder) {
  os::File file(folder / "lock", os::Open::update);
  if (!file)
    throw std::system_error(os::last_error(), "cannot write in '" + folder.string() + "'");
  if (file.lock(/*wait=*/false) == os::Locking::busy) {
    fmt::print(stderr, "kernelbind: waiting for another build in {}\n", folder.string());
    file.lock(/*wait=*/true);
  }
  return file;
}

} // namespace

std::string run_afresh(const Plan &plan) {
  support::remove_leftovers(fs::temp_directory_path());
  support::TemporaryFiles temporary(fs::temp_directory_path());
  const fs::path folder = temporary.new_path();
  if (mkdir(folder.c_str(), 0700) != 0)
    throw std::system_error(errno, std::generic_category(),
                            "cannot make '" + folder.string() + "'");
  write_inputs(plan, folder);
  for (const Step &step : plan.steps)
    run(step, folder);
  return read_file(folder / plan.steps.back().output);
}

std::string run_what_changed(const Plan &plan, const fs::path &folder) {
  fs::create_directories(folder);
  const os::File locked = lock(folder);
  write_inputs(plan, folder);
  std::size_t number = 0;
  for (const Step &step : plan.steps) {
    const Stamp stamp(plan, step, folder);
    const bool is_current = stamp.is_current();
    fmt::print(stderr, "kernelbind: [{}/{}] {}{}\n", ++number, plan.steps.size(), step.summary,
               is_current ? ": up to date" : "");
    if (is_current)
      continue;
    run(step, folder, "; its logs are in " + folder.string());
    stamp.store();
  }
  return read_file(folder / plan.steps.back().output);
}

std::string describe(const Plan &plan, std::string_view folder) {
  std::string text = fmt::format("# in {}\n", folder);
  for (const InputFile &file : plan.files) {
    if (!file.name.ends_with(".cfg"))
      continue;
    text += fmt::format("# {}:\n", file.name);
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(file.bytes).rtrim(), '\n'))
      text += fmt::format("#   {}\n", line.str());
  }
  for (const Step &step : plan.steps)
    text += quoted_command(step.command) + '\n';
  return text;
}

} // namespace kernelbind::offline
