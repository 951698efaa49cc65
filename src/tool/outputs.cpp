#include "tool/outputs.hpp"

#include "emit/depfile.hpp"
#include "emit/interface.hpp"
#include "source/limits.hpp"
#include "support/temporary_files.hpp"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <map>
#include <set>
#include <stdexcept>

namespace kernelbind::tool {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string &path, std::string_view cause) {
  throw std::runtime_error(fmt::format("cannot write '{}': {}", path, cause));
}

void check(const std::error_code &error, const std::string &path) {
  if (error)
    refuse(path, error.message());
}

bool needs_writing(const Output &output) {
  std::error_code ignored; // What stops a look at the file stops the write too, with its reason.
  const fs::file_status status = fs::status(output.path, ignored);
  if (!fs::exists(status))
    return true;
  if (!fs::is_regular_file(status))
    refuse(output.path, fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
  const auto file = llvm::MemoryBuffer::getFile(output.path, false, false);
  check(file.getError(), output.path);
  const std::string_view present = (*file)->getBuffer();
  if (present == output.content)
    return false;
  if (!present.empty() && !output.is_ours(present))
    refuse(output.path, "kernelbind did not generate the file that is there; move it away");
  return true;
}

/// The new content of files, each beside its target until it is renamed.
class Staging {
public:
  void add(const Output &output, const fs::path &target) {
    const fs::path folder = target.parent_path();
    std::error_code error;
    fs::create_directories(folder, error);
    check(error, output.path);
    fs::path staged;
    try {
      staged = folders_.try_emplace(folder, folder).first->second.new_path();
    } catch (const std::system_error &failure) {
      refuse(output.path, failure.code().message());
    }
    llvm::raw_fd_ostream out(staged.native(), error, llvm::sys::fs::CD_CreateNew);
    check(error, output.path);
    out << output.content;
    out.close();
    error = out.error();
    out.clear_error();
    check(error, output.path);
    files_.push_back({output.path, std::move(staged), target});
  }

  void commit() const {
    for (const auto &[name, staged, target] : files_) {
      std::error_code error;
      fs::rename(staged, target, error);
      check(error, name);
    }
  }

private:
  struct File {
    std::string name;
    fs::path staged, target;
  };

  std::map<fs::path, support::TemporaryFiles> folders_;
  std::vector<File> files_;
};

/// Build tools look through a link, at the time of the file that it leads to.
std::string link_beside(const std::string &depfile, const fs::path &input) {
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::absolute(depfile).parent_path(), error);
  check(error, depfile);
  // A relative path stays one, so that the whole tree can be moved.
  const fs::path target = fs::current_path().lexically_relative(folder) / input;
  const std::string link =
      fmt::format("{}.{}.link", depfile, emit::digest_of(target.native()).substr(0, 16));
  fs::create_directories(folder, error);
  check(error, depfile);
  fs::create_symlink(target, link, error);
  if (error != std::errc::file_exists || !fs::is_symlink(link))
    check(error, link);
  return link;
}

/// CMake gives absolute paths, and the build folder's own may be one that a depfile cannot hold.
std::string without_working_folder(const std::string &path) {
  llvm::SmallString<256> folder;
  llvm::StringRef rest = path;
  if (path.find_first_of("=%:") == std::string::npos || llvm::sys::fs::current_path(folder) ||
      folder.find_first_of("=%:") == llvm::StringRef::npos || !rest.consume_front(folder) ||
      !rest.consume_front("/"))
    return path;
  return rest.str();
}

} // namespace

support::TimeLimit limit_rendering(std::span<const ir::Program> programs) {
  namespace limits = source::limits;
  // Binaries and weights have no limit, so they count as further programs of the largest size.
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
          support::TimeLimit::Clock::Process};
}

std::string depfile_text(const std::string &path, std::vector<std::string> targets,
                         std::vector<std::string> inputs) {
  for (std::string &target : targets)
    target = without_working_folder(target);
  std::map<std::string, std::string> links;
  for (std::string &input : inputs)
    if (!emit::is_plain_path(input)) {
      std::string &link = links[input];
      if (link.empty())
        link = without_working_folder(link_beside(path, input));
      input = link;
    }
  return emit::render_depfile(targets, inputs);
}

void write_outputs(const std::vector<Output> &outputs) {
  std::vector<std::pair<const Output *, fs::path>> changed;
  std::set<fs::path> targets, folders;
  for (const Output &output : outputs) {
    std::error_code error; // Through links, so that a rename does not replace one.
    fs::path target = fs::weakly_canonical(fs::absolute(output.path), error);
    check(error, output.path);
    if (!targets.insert(target).second)
      refuse(output.path, "two outputs have that path");
    if (folders.insert(target.parent_path()).second)
      support::remove_leftovers(target.parent_path());
    if (needs_writing(output))
      changed.emplace_back(&output, std::move(target));
  }
  Staging staging;
  for (const auto &[output, target] : changed)
    staging.add(*output, target);
  staging.commit();
}

} // namespace kernelbind::tool
