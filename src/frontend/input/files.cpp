#include "frontend/input/files.hpp"

#include "support/decode.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <set>

namespace kernelbind::frontend {
namespace {

namespace fs = llvm::sys::fs;

std::string too_large(std::string_view what, std::size_t limit) {
  return fmt::format("{} larger than the limit of {} MiB", what, limit / limits::mebibyte);
}

void fill_text(File &file, std::string_view bytes) {
  format::SourceText decoded = bytes.size() > limits::file_bytes
                                   ? format::SourceText{{}, too_large("it is", limits::file_bytes)}
                                   : support::decode(bytes);
  if (!decoded.problem.empty()) {
    file.problem = decoded.problem;
  } else if (std::optional<Outline> found = outline(decoded.text)) {
    file.outline = std::move(*found);
    file.text = std::move(decoded.text);
    file.saved_bytes = bytes.size();
  } else {
    file.problem = fmt::format("it has more than the limit of {} directives", limits::directives);
  }
}

void fill_from_disk(File &file, const fs::file_status &status) {
  file.is_folder = fs::is_directory(status);
  if (file.is_folder)
    file.problem = "it is a folder";
  else if (!fs::is_regular_file(status)) // Reading a pipe or a device may never end.
    file.problem = "it is not a regular file";
  else if (status.getSize() > limits::file_bytes)
    file.problem = too_large("it is", limits::file_bytes);
  else if (const auto bytes =
               llvm::MemoryBuffer::getFile(file.path, false, false, /*IsVolatile=*/true))
    fill_text(file, (*bytes)->getBuffer());
  else
    file.problem = bytes.getError().message();
}

} // namespace

FileSet::FileSet(const std::map<std::string, std::string> &memory_files, SearchPath search_path,
                 std::size_t most_bytes)
    : search_path_(std::move(search_path)), most_bytes_(most_bytes) {
  for (const auto &[path, bytes] : memory_files)
    memory_files_[normal_path(path)] = bytes;
}

const File *FileSet::open(const std::string &path) {
  const std::string normal = normal_path(path);
  const auto in_memory = memory_files_.find(normal);
  const auto [entry, is_new] =
      by_path_.try_emplace(in_memory != memory_files_.end() ? normal : path);
  if (is_new && in_memory != memory_files_.end()) {
    File &file = add(normal);
    fill_text(file, in_memory->second);
    count(file);
    entry->second = &file;
  } else if (is_new) {
    entry->second = load(path);
  }
  return entry->second;
}

bool FileSet::is_folder(const std::string &path) const {
  const std::string prefix = normal_path(path) + '/';
  const auto next = memory_files_.lower_bound(prefix);
  return prefix == "/" || (next != memory_files_.end() && next->first.starts_with(prefix)) ||
         fs::is_directory(path);
}

const File *FileSet::load(const std::string &path) {
  fs::file_status status;
  if (fs::status(path, status))
    return nullptr;
  const File *&known =
      by_inode_[{status.getUniqueID().getDevice(), status.getUniqueID().getFile()}];
  if (known)
    return known;
  File &file = add(path);
  known = &file;
  fill_from_disk(file, status);
  count(file);
  return &file;
}

File &FileSet::add(const std::string &path) {
  File &file = files_.emplace_back();
  file.id = files_.size() - 1;
  file.path = path;
  return file;
}

void FileSet::count(File &file) {
  if (total_bytes_ + file.saved_bytes <= most_bytes_) {
    total_bytes_ += file.saved_bytes;
    return;
  }
  file.problem = too_large("the files together are", most_bytes_);
  std::string().swap(file.text);
  file.outline = {};
}

std::string FileSet::find(const HeaderName &header, const std::string &includer) {
  const auto exists = [&](const std::string &path) {
    const File *file = open(path);
    return file && !file->is_folder;
  };
  if (header.name.starts_with('/'))
    return exists(header.name) ? header.name : std::string();
  if (std::string path = beside(includer, header.name); !header.is_angled && exists(path))
    return path;
  for (const auto *folders : {&search_path_.quoted, &search_path_.angled})
    if (!header.is_angled || folders == &search_path_.angled)
      for (const std::string &folder : *folders)
        if (std::string path = folder + '/' + header.name; exists(path))
          return path;
  return {};
}

std::string beside(std::string_view file, std::string_view name) {
  return std::string(file.substr(0, file.rfind('/') + 1)).append(name);
}

std::string normal_path(std::string_view path) {
  llvm::SmallString<128> normal{llvm::StringRef(path)};
  llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true);
  return std::string(normal);
}

std::string file_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::vector<std::string> short_names(const std::vector<std::string> &paths) {
  std::vector<std::string> whole, names(paths.size());
  for (const std::string &path : paths) {
    llvm::SmallString<128> absolute(path);
    std::ignore = fs::make_absolute(absolute); // Without a working folder it stays relative.
    whole.push_back(normal_path(absolute.str()));
  }
  const std::string home = beside(whole.front(), "");
  for (std::size_t index = 0; index < paths.size(); ++index)
    if (whole[index].starts_with(home))
      names[index] = whole[index].substr(home.size());
  std::set<std::string> taken(names.begin(), names.end());
  for (std::size_t index = 0; index < paths.size(); ++index) {
    if (!names[index].empty())
      continue;
    const std::string &path = whole[index];
    std::size_t slash = path.size();
    do {
      slash = path.rfind('/', slash - 1);
      names[index] = path.substr(slash + 1);
    } while (!taken.insert(names[index]).second && slash != 0 && slash != path.npos);
  }
  return names;
}

} // namespace kernelbind::frontend
