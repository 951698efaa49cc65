#include "driver/outputs.hpp"

#include "emit/text/templates.hpp"
#include "support/limits.hpp"
#include "support/temporary_files.hpp"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>

namespace kernelbind::driver {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string &path, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot write '{}': {}", path, cause));
}

void check_writing(const std::error_code &error, const std::string &path) {
  if (error)
    refuse(path, error.message());
}

bool needs_writing(const Output &output) {
  std::error_code ignored; // The write will then fail too, and say why.
  const fs::file_status status = fs::status(output.path, ignored);
  if (!fs::exists(status))
    return true;
  if (!fs::is_regular_file(status))
    refuse(output.path, fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
  const auto file = llvm::MemoryBuffer::getFile(output.path, false, false);
  check_writing(file.getError(), output.path);
  const std::string_view present = (*file)->getBuffer();
  if (present == output.bytes())
    return false;
  if (!present.empty() && !output.is_ours(present))
    refuse(output.path, "kernelbind did not generate the file that is there; move it away");
  return true;
}

using Staging = std::map<fs::path, support::TemporaryFiles>; ///< By folder.

/// Writes the content to a temporary file in `folder`, and returns its path.
fs::path stage(const Output &output, const fs::path &folder, Staging &staging) try {
  fs::create_directories(folder);
  fs::path staged = staging.try_emplace(folder, folder).first->second.new_path();
  std::error_code error;
  llvm::raw_fd_ostream out(staged.native(), error, llvm::sys::fs::CD_CreateNew);
  check_writing(error, output.path);
  out << output.bytes();
  out.close();
  error = out.error();
  out.clear_error();
  check_writing(error, output.path);
  return staged;
} catch (const std::system_error &error) {
  refuse(output.path, error.code().message());
}

} // namespace

bool is_generated_source(std::string_view content) {
  return content.starts_with(emit::generated_mark);
}

os::TimeLimit limit_rendering(std::span<const ir::Program> programs) {
  // Binaries and weights have no size limit, so each largest program's worth of them adds time.
  std::size_t bytes = 0;
  for (const ir::Program &program : programs) {
    for (const ir::Binary &binary : program.binaries)
      bytes += binary.bytes ? binary.bytes->size() : 0;
    for (const ir::Kernel &kernel : program.kernels)
      bytes += kernel.network && kernel.network->bytes ? kernel.network->bytes->size() : 0;
  }
  const std::string subject =
      fmt::format("{}{}", programs.empty() ? "" : programs.front().file,
                  programs.size() > 1 ? fmt::format(" and {} more", programs.size() - 1) : "");
  return {{subject, "generating"},
          (programs.size() + bytes / limits::program_bytes) * limits::processor_seconds,
          os::TimeLimit::Clock::Process};
}

void write_outputs(const std::vector<Output> &outputs) {
  std::vector<std::pair<const Output *, fs::path>> changed;
  std::set<fs::path> targets, folders;
  for (const Output &output : outputs) {
    std::error_code error; // Through links, so that a rename does not replace one.
    fs::path target = fs::weakly_canonical(fs::absolute(output.path), error);
    check_writing(error, output.path);
    if (!targets.insert(target).second)
      refuse(output.path, "two outputs have that path");
    if (folders.insert(target.parent_path()).second)
      support::remove_leftovers(target.parent_path());
    if (needs_writing(output))
      changed.emplace_back(&output, std::move(target));
  }
  Staging staging;
  std::vector<fs::path> staged;
  for (const auto &[output, target] : changed)
    staged.push_back(stage(*output, target.parent_path(), staging));
  for (auto next = staged.begin(); const auto &[output, target] : changed)
    check_writing(llvm::sys::fs::rename((next++)->native(), target.native()), output->path);
}

} // namespace kernelbind::driver
