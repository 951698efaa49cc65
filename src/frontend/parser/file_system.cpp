#include "frontend/parser/file_system.hpp"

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

  llvm::ErrorOr<vfs::Status> status() noexcept override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, int64_t, bool,
                                                               bool) noexcept override {
    return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
  }
  std::error_code close() noexcept override { return {}; }

private:
  vfs::Status status_;
  llvm::StringRef text_;
};

class ParseFileSystem : public vfs::FileSystem {
public:
  ParseFileSystem(FileSet &files, DialectAdapter &adapter) : files_(files), adapter_(adapter) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) noexcept override {
    const auto file = openFileForRead(path);
    if (file)
      return (*file)->status();
    const std::string name = path.str();
    if (name != DialectAdapter::folder && !files_.is_folder(name))
      return file.getError();
    return describe(name, other_id(name), 0, fs::file_type::directory_file);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const llvm::Twine &path) noexcept override {
    const std::string name = path.str();
    if (name.starts_with(DialectAdapter::folder)) {
      if (const auto text = adapter_.header(file_name(name)))
        return open(name, other_id(name), *text);
    } else if (const File *file = files_.open(name); file && !file->is_folder) {
      return open(name, {UserFile, file->id}, adapter_.text(*file));
    }
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }

  vfs::directory_iterator dir_begin(const llvm::Twine &, std::error_code &error) noexcept override {
    error = std::make_error_code(std::errc::operation_not_supported);
    return {};
  }

  // Relative paths stay as they are, and the process's working folder is never changed.
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const noexcept override {
    return std::string(DialectAdapter::folder);
  }
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &) noexcept override { return {}; }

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

  FileSet &files_;
  DialectAdapter &adapter_;
  std::map<std::string, std::uint64_t> others_;
};

} // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> make_file_system(FileSet &files,
                                                           DialectAdapter &adapter) {
  return llvm::makeIntrusiveRefCnt<ParseFileSystem>(files, adapter);
}

const File *file_with_id(const FileSet &files, fs::UniqueID id) {
  return id.getDevice() == UserFile ? &files.files()[id.getFile()] : nullptr;
}

} // namespace kernelbind::frontend
