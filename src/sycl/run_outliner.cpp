#include "sycl/run_outliner.hpp"

#include "emit/text/templates.hpp"
#include "os/command.hpp"
#include "support/files.hpp"
#include "support/temporary_files.hpp"
#include "sycl/transfer.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/StringSaver.h>

#include <fstream>

namespace kernelbind::sycl {

namespace fs = std::filesystem;

namespace {

std::string helper_path() {
  return support::installed_path(
      KERNELBIND_LIBRARIES_FROM_PROGRAM, "../lib", "sycl-outliner",
      "install the package kernelbind-sycl, or build kernelbind with KERNELBIND_WITH_SYCL on");
}

template <class Result>
std::optional<Result> run_helper(const std::string &source, const std::string &stem,
                                 const std::vector<std::string> &flags) {
  const std::string program = helper_path();
  support::TemporaryFiles temporary(fs::temp_directory_path());
  const fs::path path = fs::absolute(temporary.new_path());
  std::vector<std::string> words{program, KERNELBIND_VERSION, path.string(), source, stem};
  llvm::append_range(words, flags);
  if (const auto problem = os::run_program(std::move(words), "."))
    throw std::runtime_error(fmt::format("{} {} on '{}'", program, *problem, source));

  std::ifstream in(path, std::ios::binary);
  if (!in)
    return std::nullopt;
  Result result;
  read_value(in, result);
  if (!in)
    throw std::runtime_error(fmt::format("cannot read what {} wrote", program));
  return result;
}

} // namespace

Printed run_printer(const std::string &source, const std::vector<std::string> &flags) {
  support::TemporaryFiles temporary(fs::temp_directory_path());
  const fs::path path = fs::absolute(temporary.new_path());
  support::write_file(path, source);
  return run_helper<Printed>(path, "--opencl", flags).value();
}

std::optional<Outline> run_outliner(const std::string &source, const fs::path &stem,
                                    std::vector<std::string> flags) {
  const fs::path includes = fs::path(llvm::sys::fs::getMainExecutable("", nullptr)).parent_path() /
                            KERNELBIND_INCLUDES_FROM_PROGRAM;
  flags.push_back("-idirafter" + includes.lexically_normal().string());
  std::optional<Outline> outline = run_helper<Outline>(source, fs::absolute(stem), flags);
  if (!outline)
    return std::nullopt;
  outline->dependencies.push_back(helper_path());
  using namespace fmt::literals;
  for (File &file : llvm::concat<File>(outline->sources, outline->programs))
    file.text = emit::fill("sycl/copy.in", "text"_a = file.text);
  return outline;
}

std::vector<std::string> read_flags(const std::string &path) {
  const std::string text = support::read_file(path);
  llvm::StringRef lines = text;
  lines.consume_front("\xEF\xBB\xBF");
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> flags;
  for (llvm::StringRef line : llvm::split(lines, '\n')) {
    line.consume_back("\r");
    if (line.consume_front("SHELL:"))
      llvm::cl::TokenizeGNUCommandLine(line, saver, flags);
    else if (!line.empty())
      flags.push_back(saver.save(line).data());
  }
  return {flags.begin(), flags.end()};
}

} // namespace kernelbind::sycl
