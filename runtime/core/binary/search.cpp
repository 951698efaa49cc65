#include "core/binary/search.hpp"

#include "core/binary/container.hpp"
#include "core/descriptor.hpp"
#include "core/process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <sstream>

namespace kernelbind::binary {
namespace {

struct AddedFolders {
  std::mutex mutex;
  std::vector<std::string> list;
};

void add_once(std::vector<std::string> &folders, std::string folder) {
  if (!folder.empty() && std::ranges::find(folders, folder) == folders.end())
    folders.push_back(std::move(folder));
}

[[noreturn]] void refuse_unreadable() {
  throw Unfit("cannot be read: " + std::generic_category().message(errno));
}

} // namespace

void add_folder(std::string_view folder) {
  auto &added = core::immortal<AddedFolders>();
  const std::lock_guard lock(added.mutex);
  add_once(added.list, std::string(folder));
}

std::vector<std::string> search_folders() {
  std::vector<std::string> folders;
  // A privileged program does not load code from where its caller says.
  const char *variable = secure_getenv("KERNELBIND_BINARY_PATH");
  std::istringstream path(variable ? variable : "");
  for (std::string folder; std::getline(path, folder, ':');)
    add_once(folders, folder);

  auto &added = core::immortal<AddedFolders>();
  const std::lock_guard lock(added.mutex);
  for (const std::string &folder : added.list)
    add_once(folders, folder);
  std::error_code no_proc;
  add_once(folders, std::filesystem::read_symlink("/proc/self/exe", no_proc).parent_path());
  return folders;
}

Bytes copy_of(std::string_view bytes) {
  const auto copy = std::make_shared<const std::string>(bytes);
  return {*copy, copy};
}

Bytes map_file(const std::string &path) {
  // Without O_NONBLOCK a named pipe would hold up the open.
  const core::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file && (errno == ENOENT || errno == ENOTDIR))
    return {};
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0)
    refuse_unreadable();
  if (!S_ISREG(status.st_mode))
    throw Unfit("is not a regular file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size == 0)
    return copy_of("");
  void *start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (start == MAP_FAILED)
    refuse_unreadable();
  return {{static_cast<const char *>(start), size},
          std::shared_ptr<void>(start, [size](void *mapped) { munmap(mapped, size); })};
}

} // namespace kernelbind::binary
