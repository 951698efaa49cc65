// Dependency files that Make, Ninja and CMake all read.
#include "driver/outputs.hpp"

#include "emit/text/literals.hpp"
#include "ir/digests.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>

namespace kernelbind::driver {
namespace {

namespace fs = std::filesystem;

std::string escape(const std::string &path, bool is_target) {
  if (path.find_first_of("\n\r\t;|\\") != std::string::npos)
    throw std::runtime_error(
        fmt::format("a depfile cannot name {}: Make and Ninja have no common way to write a line "
                    "break, tab, backslash, ';' or '|' in a path",
                    emit::string_literal(path)));
  std::string escaped;
  for (const char c : path) {
    if (c == '$')
      escaped += '$';
    else if (c == ' ' || c == '#' || c == ':' || (c == '%' && is_target))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// Whether all three read the path rightly. They escape other characters in ways that disagree, or
/// have no way at all.
bool is_plain_path(std::string_view path) {
  // Make takes a leading '~' for a home folder and '-l' for a library.
  return !path.starts_with('~') && !path.starts_with('-') && !path.ends_with(' ') &&
         std::ranges::all_of(path, [](char c) {
           return llvm::isAlnum(c) || !llvm::isASCII(c) || llvm::StringRef(" +,-./@_~").contains(c);
         });
}

/// Build tools follow a link, and use the time of the file that it leads to.
std::string link_beside(const std::string &depfile, const fs::path &input) {
  std::string link = depfile;
  try {
    const fs::path folder = fs::weakly_canonical(fs::absolute(depfile).parent_path());
    fs::create_directories(folder);
    // A relative path stays one, so that the whole tree can be moved.
    const fs::path target = fs::current_path().lexically_relative(folder) / input;
    link += fmt::format(".{}.link", ir::digest_of(target.native()).substr(0, 16));
    fs::create_symlink(target, link);
  } catch (const fs::filesystem_error &error) {
    if (error.code() != std::errc::file_exists || !fs::is_symlink(link))
      throw std::runtime_error(fmt::format("cannot write '{}': {}", link, error.code().message()));
  }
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

/// Ninja rejects comments in a depfile, so it has no mark but its first target.
bool is_generated_depfile(std::string_view content) {
  const llvm::StringRef rule = content.substr(0, content.find('\n'));
  return (rule.contains(".kb.c ") || rule.contains(".kernels.cpp ")) &&
         (rule.ends_with(":") || rule.ends_with(": \\"));
}

std::string depfile_text(const std::string &path, const std::vector<std::string> &targets,
                         const std::vector<std::string> &inputs) {
  std::string rule, empty_rules;
  for (const std::string &target : targets)
    rule += (rule.empty() ? "" : " ") + escape(without_working_folder(target), true);
  rule += ':';
  std::set<std::string_view> seen;
  for (const std::string &input : inputs) {
    if (!seen.insert(input).second)
      continue;
    const std::string name =
        is_plain_path(input) ? input : without_working_folder(link_beside(path, input));
    rule += " \\\n  " + escape(name, false);
    // Without a rule of its own, a deleted header would stop Make.
    empty_rules += escape(name, true) + ":\n";
  }
  return rule + '\n' + empty_rules;
}

} // namespace kernelbind::driver
