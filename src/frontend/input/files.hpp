// The files of one parse, each read and decoded once, and the search for an included one.
#pragma once

#include "frontend/input/outline.hpp"
#include "support/limits.hpp"
#include "support/messages.hpp"

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace kernelbind::frontend {

using support::Messages;
using support::Severity;

struct File {
  std::size_t id = 0; ///< Its index in FileSet::files().
  std::string path;   ///< The first path that led to it.
  std::string text;
  Outline outline;
  /// Why it cannot be used, as in "it is a folder". Its text is then empty.
  std::string problem;
  bool is_folder = false;
  std::size_t saved_bytes = 0; ///< Its size before it was decoded.
};

/// A byte of a file. Without a file, it stands for the input as a whole.
struct Place {
  const File *file = nullptr;
  std::size_t offset = 0;

  operator support::Position() const {
    return file ? support::Position{file->path, file->text, offset} : support::Position();
  }
};

struct SearchPath {
  std::vector<std::string> quoted; ///< Only for `#include "name"`.
  std::vector<std::string> angled;
};

class FileSet {
public:
  /// `memory_files` are read in place of the disk's. `most_bytes` limits all files together.
  FileSet(const std::map<std::string, std::string> &memory_files, SearchPath search_path,
          std::size_t most_bytes = limits::program_bytes);

  /// Null if nothing is there. Paths that lead to one file give one object.
  const File *open(const std::string &path);
  bool is_folder(const std::string &path) const;

  /// The path of the file that `includer` means by `header`, or an empty one.
  std::string find(const HeaderName &header, const std::string &includer);

  const std::deque<File> &files() const { return files_; }

private:
  const File *load(const std::string &path);
  File &add(const std::string &path);
  /// Empties a file that takes the sum past its limit.
  void count(File &file);

  std::map<std::string, std::string_view> memory_files_;
  SearchPath search_path_;
  std::size_t most_bytes_;
  std::deque<File> files_;
  std::map<std::string, const File *> by_path_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, const File *> by_inode_;
  std::size_t total_bytes_ = 0;
};

/// `name` in the folder that holds `file`.
std::string beside(std::string_view file, std::string_view name);
/// Without `.` and `x/..`.
std::string normal_path(std::string_view path);
std::string file_name(std::string_view path);
/// A name for each of a program's files that does not depend on where they are: its path from the
/// first file's folder if it is in there, and else as few of its last parts as make it unique.
std::vector<std::string> short_names(const std::vector<std::string> &paths);

} // namespace kernelbind::frontend
