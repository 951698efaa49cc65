#include "offline/plan/inputs.hpp"

#include "ir/digests.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace kernelbind::offline {
namespace {

namespace fs = std::filesystem;

bool is_folder_option(std::string_view word) { return word == "-I" || word == "-L"; }

/// `word` may be a path, or end in one after `=`, `-I` or `-L`.
Flag split_flag(const std::string &word, bool follows_folder_option) {
  const bool is_joined = is_folder_option(word.substr(0, 2));
  const std::size_t start = is_joined ? 2 : word.starts_with('-') ? word.find('=') + 1 : 0;
  const std::string path = word.substr(start);
  std::error_code not_a_path;
  const fs::file_status status = fs::status(path, not_a_path);
  // A bare word, such as the `hw` of `-t hw`, is a value even where a folder has its name.
  const bool looks_like_path =
      is_joined || follows_folder_option || path.find_first_of("./") != std::string::npos;
  if (!looks_like_path || !fs::exists(status))
    return {word};
  const std::string absolute = fs::absolute(path).lexically_normal();
  return {word.substr(0, start), absolute, fs::is_regular_file(status) ? absolute : ""};
}

/// For `-l NAME`, `-lNAME` and `-include NAME`.
std::string find_in_folders(std::string name, const std::vector<fs::path> &folders) {
  if (name.starts_with("-l"))
    name.erase(0, 2);
  std::error_code not_a_path;
  for (const fs::path &folder : folders)
    if (fs::is_regular_file(folder / name, not_a_path))
      return folder / name;
  return "";
}

} // namespace

std::vector<Flag> flags_of(const Settings &settings, std::span<const std::string_view> scopes) {
  std::vector<Flag> flags;
  std::vector<fs::path> folders;
  for (const auto &[scope, word] : settings.flags) {
    if (!llvm::is_contained(scopes, scope))
      continue;
    const bool follows_option =
        !flags.empty() && flags.back().path.empty() && is_folder_option(flags.back().text);
    const Flag &flag = flags.emplace_back(split_flag(word, follows_option));
    if (!flag.path.empty() && (follows_option || is_folder_option(flag.text)))
      folders.emplace_back(flag.path);
  }
  for (Flag &flag : flags)
    if (flag.path.empty())
      flag.file = find_in_folders(flag.text, folders);
  return flags;
}

bool is_scope_of(std::string_view scope, std::string_view target) {
  return scope.starts_with(target);
}

std::string linked_digest(std::span<const Object> objects, std::string_view target) {
  std::vector<std::string> digests;
  for (const Object &object : objects)
    if (object.target == target)
      digests.push_back(ir::digest_of(object.payload()));
  return joined(digests, ",");
}

std::string flags_digest(const Settings &settings, std::string_view target) {
  std::string parts;
  for (const char *stage : {"", "-compile", "-link"})
    for (const std::string scope = concat(target, stage);
         const Flag &flag : flags_of(settings, std::array{std::string_view(scope)}))
      // The record tells an emulator's binary from a board's, and one name may serve both.
      if (flag.text != "-march=emulator")
        parts += fmt::format("{} {} {}\n", scope, ir::digest_of(flag.text),
                             flag.file.empty() ? "" : ir::digest_of(support::read_file(flag.file)));
  return ir::digest_of(parts);
}

} // namespace kernelbind::offline
