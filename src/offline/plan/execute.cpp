#include "offline/plan/execute.hpp"

#include "ir/digests.hpp"
#include "os/command.hpp"
#include "os/file.hpp"
#include "support/files.hpp"
#include "support/significant_text.hpp"
#include "support/temporary_files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <algorithm>
#include <future>

namespace kernelbind::offline {
namespace {

namespace fs = std::filesystem;

/// The words as they would be typed in a shell.
std::string quoted_command(const std::vector<std::string> &words) {
  const auto is_plain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("+,-./:=@_").contains(c);
  };
  std::vector<std::string> quoted;
  for (const std::string &word : words) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(word).split(parts, '\'');
    quoted.push_back(!word.empty() && std::ranges::all_of(word, is_plain)
                         ? word
                         : '\'' + llvm::join(parts, "'\\''") + '\'');
  }
  return llvm::join(quoted, " ");
}

void write_inputs(const Plan &plan, const fs::path &folder) {
  for (const InputFile &file : plan.files)
    support::write_file(folder / file.name, file.bytes);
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
  std::vector<std::string> words = step.command;
  words.front() = *path; // Vendors' tools find their installation through their own path.
  auto running = std::async(os::run_program, words, folder);
  for (int minutes = 1; running.wait_for(std::chrono::minutes(1)) == std::future_status::timeout;
       ++minutes)
    fmt::print(stderr, "kernelbind: {} has run for {} min\n", fs::path(*path).filename().string(),
               minutes);
  std::optional<std::string> problem = running.get();
  if (!problem && (!fs::is_regular_file(output) || fs::file_size(output) == 0))
    problem = "wrote no " + step.output;
  if (!problem)
    return;
  fs::remove(output);
  throw std::runtime_error(fmt::format("{} {} while {}{}", name, *problem, step.summary, advice));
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
      parts += ir::digest_of(is_source ? support::significant_text(file->bytes)
                                       : support::read_file(folder / input));
    }
    inputs_ = ir::digest_of(parts);
    // Each version is installed in a folder of its own.
    if (const auto tool_path = find_program(step.command.front()))
      tool_ = fs::canonical(*tool_path);
  }

  /// If the tool is not installed, an output of any version of it counts as current.
  bool is_current() const {
    if (!fs::exists(path_) || !fs::exists(output_))
      return false;
    const std::string stored = support::read_file(path_);
    if (tool_.empty())
      return stored.starts_with(text());
    // Release 0.1 stored no environment, and a bitstream takes hours to make again.
    return stored == text() + environment() || stored == text();
  }

  void store() const { support::write_file(path_, text() + environment()); }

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
                       ir::digest_of(support::read_file(output_)), tool_);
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

std::optional<std::string> find_program(const std::string &name) {
  const auto found = llvm::sys::findProgramByName(name);
  if (!found || !llvm::sys::fs::can_execute(*found))
    return std::nullopt;
  return fs::absolute(*found);
}

std::string run_all_steps(const Plan &plan) {
  support::remove_leftovers(fs::temp_directory_path());
  support::TemporaryFiles temporary(fs::temp_directory_path());
  const fs::path folder = temporary.new_path();
  if (const std::error_code error = llvm::sys::fs::create_directory(
          folder.native(), /*IgnoreExisting=*/false, llvm::sys::fs::owner_all))
    throw std::system_error(error, "cannot make '" + folder.string() + "'");
  write_inputs(plan, folder);
  for (const Step &step : plan.steps)
    run(step, folder);
  return support::read_file(folder / plan.steps.back().output);
}

std::string run_changed_steps(const Plan &plan, const fs::path &folder) {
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
  return support::read_file(folder / plan.steps.back().output);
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
