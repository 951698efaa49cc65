#include "core/binary/search.hpp"

#include "formats/container.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "support/error.hpp"
#include "support/immortal.hpp"

#include <algorithm>

#include <kernelbind/binary.h>

namespace kernelbind::binary {
namespace {

struct AddedFolders : std::vector<std::string> {};

void add_once(std::vector<std::string> &folders, std::string folder) {
  if (!folder.empty() && std::ranges::find(folders, folder) == folders.end())
    folders.push_back(std::move(folder));
}

[[noreturn]] void refuse_unreadable() {
  throw UnusableBinary("cannot be read: " + os::last_error().message());
}

} // namespace

std::vector<std::string> search_folders() {
  std::vector<std::string> folders;
  for (const std::string &folder : os::trusted_folders("KERNELBIND_BINARY_PATH"))
    add_once(folders, folder);
  for (const Locked<AddedFolders> added; const std::string &folder : *added)
    add_once(folders, folder);
  add_once(folders, os::executable_path().parent_path().string());
  return folders;
}

Bytes copy_of(std::string_view bytes) {
  const auto copy = std::make_shared<const std::string>(bytes);
  return {*copy, copy};
}

Bytes map_file(const std::string &path) {
  const os::File file(os::to_path(path), os::Open::read_without_waiting);
  if (!file && (os::last_error() == std::errc::no_such_file_or_directory ||
                os::last_error() == std::errc::not_a_directory))
    return {};
  const auto status = file.status();
  if (!status)
    refuse_unreadable();
  if (!status->is_regular)
    throw UnusableBinary("is not a regular file");
  if (status->size == 0)
    return copy_of("");
  const auto mapped = file.map(status->size);
  if (!mapped)
    refuse_unreadable();
  return {{mapped.get(), status->size}, mapped};
}

} // namespace kernelbind::binary

cl_int kb_add_binary_dir(const char *folder) {
  using namespace kernelbind;
  return guard(__func__, [&] {
    require(folder, "the folder");
    if (!*folder)
      fail(CL_INVALID_VALUE, "the folder is empty: the working folder is \".\"");
    binary::add_once(*Locked<binary::AddedFolders>(), folder);
  });
}
