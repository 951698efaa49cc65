#include "support/temporary_files.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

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
  if (const auto status = os::status_of(path); !status || !status->is_own)
    return;
  const fs::path lock_path =
      path.parent_path() / path.filename().native().substr(0, lock_pattern.size());
  std::error_code ignored;
  if (fs::is_symlink(lock_path, ignored))
    return;
  const os::File lock(lock_path, os::Open::modify);
  if (lock ? lock.lock(/*wait=*/false) == os::Locking::acquired
           : os::last_error() == std::errc::no_such_file_or_directory)
    fs::remove_all(path, ignored);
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
  while (!lock_) {
    // Not createUniqueFile, which would also replace each '%' in the folder's name.
    llvm::SmallString<32> name;
    llvm::sys::fs::createUniquePath(lock_pattern, name, false);
    lock_path_ = folder / name.c_str();
    os::File lock(lock_path_, os::Open::create);
    if (const std::error_code error = os::last_error(); !lock && error != std::errc::file_exists)
      throw std::system_error(error, fmt::format("cannot write in '{}'", folder.string()));
    if (!lock)
      continue;
    llvm::sys::fs::setPermissions(lock_path_.native(),
                                  llvm::sys::fs::owner_read | llvm::sys::fs::owner_write);
    // Where locks do not work, no other run can take this one either.
    lock.lock(/*wait=*/true);
    // Before it was locked, another run may have removed it as a leftover.
    if (os::status_of(lock_path_))
      lock_ = std::move(lock);
  }
}

TemporaryFiles::~TemporaryFiles() {
  std::error_code ignored;
  for (const fs::path &path : paths_)
    fs::remove_all(path, ignored);
  fs::remove(lock_path_, ignored);
}

fs::path TemporaryFiles::new_path() {
  return paths_.emplace_back(fmt::format("{}.{}", lock_path_.string(), paths_.size()));
}

} // namespace kernelbind::support
