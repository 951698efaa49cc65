#include "frontend/file_system.hpp"

#include <llvm/Support/MemoryBuffer.h>

namespace kernelbind::frontend {
namespace {

namespace fs = llvm::sys::fs;
namespace vfs = llvm::vfs;

/// The first half of an entry's unique number.
enum Device : std::uint64_t { UserFile = 1, Other };

class OpenFile : public vfs::File {
public:
  OpenFile(vfs::Status status, llvm::StringRef text) : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool,
                                                               bool) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  llvm::StringRef text_;
};

class JobFileSystem : public vfs::FileSystem {
public:
  explicit JobFileSystem(Job &job) : job_(job) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    const auto file = openFileForRead(path);
    if (file)
      return (*file)->status();
    const std::string name = path.str();
    if (name != StandIns::folder && !job_.files.is_folder(name))
      return file.getError();
    return describe(name, other_id(name), 0, fs::file_type::directory_file);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    const std::string name = path.str();
    if (name.starts_with(StandIns::folder)) {
      if (const auto text = job_.stand_ins.header(source::file_name(name)))
        return open(name, other_id(name), *text);
    } else if (const source::File *file = job_.files.open(name); file && !file->is_folder) {
      return open(name, {UserFile, file->id}, job_.stand_ins.text(*file));
    }
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &error) override {
    error = std::make_error_code(std::errc::operation_not_supported);
    return {};
  }

  // Relative paths stay as they are, and the process's working folder is never changed.
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override {
    return std::string(StandIns::folder);
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &) override { return {}; }

private:
  static vfs::Status describe(llvm::StringRef name, fs::UniqueID id, std::size_t size,
                              fs::file_type type) {
    return {name, id, {}, 0, 0, size, type, fs::all_read};
  }

  static std::unique_ptr<vfs::File> open(llvm::StringRef name, fs::UniqueID id,
                                         llvm::StringRef text) {
    return std::make_unique<OpenFile>(describe(name, id, text.size(), fs::file_type::regular_file),
                                      text);
  }

  fs::UniqueID other_id(const std::string &name) {
    return {Other, others_.try_emplace(name, others_.size()).first->second};
  }

  Job &job_;
  std::map<std::string, std::uint64_t> others_;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> make_file_system(Job &job) {
  return llvm::makeIntrusiveRefCnt<JobFileSystem>(job);
}

const source::File *file_with_id(const Job &job, fs::UniqueID id) {
  return id.getDevice() == UserFile ? &job.files.files()[id.getFile()] : nullptr;
}

} // namespace kernelbind::frontend
