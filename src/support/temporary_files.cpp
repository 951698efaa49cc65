#include "support/temporary_files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace kernelbind::support {
namespace {

namespace fs = std::filesystem;

constexpr llvm::StringLiteral lock_prefix = ".kernelbind-";
constexpr llvm::StringLiteral lock_pattern = ".kernelbind-%%%%%%%%";

/// Whether it is a lock's name, alone or followed by `.NUMBER`.
bool is_temporary(llvm::StringRef name) {
  if (!name.consume_front(lock_prefix))
    return false;
  const auto [unique, number] = name.split('.');
  return unique.size() == lock_pattern.count('%') &&
         std::ranges::all_of(unique, llvm::isHexDigit) &&
         std::ranges::all_of(number, llvm::isDigit);
}

void remove_if_unlocked(const fs::path &path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || status.st_uid != geteuid())
    return;
  const fs::path lock_path =
      path.parent_path() / path.filename().native().substr(0, lock_pattern.size());
  const int lock = open(lock_path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC);
  std::error_code ignored;
  if (lock < 0 ? errno == ENOENT : flock(lock, LOCK_EX | LOCK_NB) == 0)
    fs::remove_all(path, ignored);
  if (lock >= 0)
    close(lock);
}

} // namespace

void remove_leftovers(const fs::path &folder) {
  std::error_code error;
  for (llvm::sys::fs::directory_iterator next(folder.native(), error, false), end;
       !error && next != end; next.increment(error))
    if (is_temporary(llvm::StringRef(next->path()).rsplit('/').second))
      remove_if_unlocked(next->path());
}

TemporaryFiles::TemporaryFiles(const fs::path &folder) {
  while (true) {
    // Not createUniqueFile, which would also replace each '%' in the folder's name.
    llvm::SmallString<32> name;
    llvm::sys::fs::createUniquePath(lock_pattern, name, false);
    lock_path_ = folder / name.c_str();
    lock_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (lock_ < 0 && errno == EEXIST)
      continue;
    if (lock_ < 0)
      throw std::system_error(errno, std::generic_category(),
                              fmt::format("cannot write in '{}'", folder.string()));
    // Where locks do not work, no other run can take this one either.
    flock(lock_, LOCK_EX);
    // Before it was locked, another run may have removed it as a leftover.
    if (access(lock_path_.c_str(), F_OK) == 0)
      return;
    close(lock_);
  }
}

TemporaryFiles::~TemporaryFiles() {
  std::error_code ignored;
  for (const fs::path &path : paths_)
    fs::remove_all(path, ignored);
  fs::remove(lock_path_, ignored);
  close(lock_);
}

fs::path TemporaryFiles::new_path() {
  return paths_.emplace_back(fmt::format("{}.{}", lock_path_.string(), paths_.size()));
}

} // namespace kernelbind::support
