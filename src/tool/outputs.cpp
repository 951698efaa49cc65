#include "tool/outputs.hpp"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <list>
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

/// A file's new content beside it, which is removed unless it is committed.
class StagedFile {
public:
  StagedFile(const Output &output, fs::path target)
      : name_(output.path), target_(std::move(target)) {
    std::error_code error;
    fs::create_directories(target_.parent_path(), error);
    check(error, name_);
    // Not createUniqueFile, which would also replace each '%' in the folder's name.
    int descriptor = -1;
    do {
      llvm::SmallString<32> unique;
      llvm::sys::fs::createUniquePath(".kernelbind-%%%%%%%%", unique, false);
      staged_ = target_.parent_path() / unique.c_str();
      error =
          llvm::sys::fs::openFileForWrite(staged_.c_str(), descriptor, llvm::sys::fs::CD_CreateNew);
    } while (error == std::errc::file_exists);
    check(error, name_);

    llvm::raw_fd_ostream out(descriptor, true);
    out << output.content;
    out.close();
    error = out.error();
    out.clear_error();
    if (error)
      discard();
    check(error, name_);
  }
  StagedFile(const StagedFile &) = delete;
  StagedFile &operator=(const StagedFile &) = delete;
  ~StagedFile() { discard(); }

  void commit() {
    std::error_code error;
    fs::rename(staged_, target_, error);
    check(error, name_);
    staged_.clear();
  }

private:
  void discard() noexcept {
    std::error_code ignored;
    if (!staged_.empty())
      fs::remove(staged_, ignored);
  }

  std::string name_;
  fs::path target_;
  fs::path staged_;
};

} // namespace

void write_outputs(const std::vector<Output> &outputs) {
  std::vector<std::pair<const Output *, fs::path>> changed;
  std::set<fs::path> targets;
  for (const Output &output : outputs) {
    std::error_code error; // Through links, so that a rename does not replace one.
    fs::path target = fs::weakly_canonical(fs::absolute(output.path), error);
    check(error, output.path);
    if (!targets.insert(target).second)
      refuse(output.path, "two outputs have that path");
    if (needs_writing(output))
      changed.emplace_back(&output, std::move(target));
  }
  std::list<StagedFile> staged;
  for (auto &[output, target] : changed)
    staged.emplace_back(*output, std::move(target));
  for (StagedFile &file : staged)
    file.commit();
}

} // namespace kernelbind::tool
