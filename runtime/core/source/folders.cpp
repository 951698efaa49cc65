#include "core/source/folders.hpp"

#include "os/file.hpp"
#include "os/process.hpp"
#include "support/error.hpp"

namespace kernelbind::source {
namespace {

constexpr std::string_view embedded_entry = "+embedded";
constexpr size_t most_file_mebibytes = 32;

} // namespace

Folders Folders::from_environment() {
  std::vector<std::string> entries = os::trusted_folders("KERNELBIND_SOURCE_DIR");
  Folders folders{{}, std::erase(entries, embedded_entry) != 0 || entries.empty()};
  for (const std::string &entry : entries)
    folders.paths.push_back(std::filesystem::absolute(os::to_path(entry)));
  return folders;
}

void Folders::check() const {
  for (const std::filesystem::path &path : paths)
    if (std::error_code error; os::type_of(path, error) != std::filesystem::file_type::directory)
      fail(CL_INVALID_VALUE, "KERNELBIND_SOURCE_DIR names '", path.string(),
           error ? "', which cannot be opened: " + error.message() : "', which is not a folder");
}

std::filesystem::path Folders::find(const std::string &name) const {
  for (const std::filesystem::path &folder : paths)
    if (is_file(folder / os::to_path(name)))
      return folder / os::to_path(name);
  return {};
}

std::string Folders::describe_absence(std::string_view name) const {
  std::vector<std::string> searched;
  for (const std::filesystem::path &path : paths)
    searched.push_back(path.string());
  return concat('\'', name, "' is not in KERNELBIND_SOURCE_DIR (", joined(searched), ')',
                allow_embedded ? " or in the module"
                               : concat(": add its folder to that list, or add ", embedded_entry,
                                        " to take such files from the module"));
}

bool is_file(const std::filesystem::path &path) {
  // One that cannot be looked at counts, so that reading it says why.
  std::error_code ignored;
  const auto type = os::type_of(path, ignored);
  return type != std::filesystem::file_type::not_found &&
         type != std::filesystem::file_type::directory;
}

format::SourceText read_file(const std::filesystem::path &path) {
  const os::File file(path, os::Open::read_without_waiting);
  const auto status = file ? file.status() : std::nullopt;
  if (!status)
    return {{}, os::last_error().message()};
  if (!status->is_regular)
    return {{}, "it is not a regular file"};
  if (status->size > most_file_mebibytes << 20)
    return {{}, concat("it is larger than the limit of ", most_file_mebibytes, " MiB")};
  std::string bytes(status->size, '\0');
  if (!file.read_at(0, bytes.data(), bytes.size()))
    return {{}, "it could not be read to its end"};
  return format::source_text(std::move(bytes));
}

} // namespace kernelbind::source
