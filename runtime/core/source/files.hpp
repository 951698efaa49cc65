// The files of one build, and the search for an included one. A file that the options supply comes
// first, then one in the folders, and then the copy that the generator embedded.
#pragma once

#include "core/source/folders.hpp"
#include "core/source/outline.hpp"

#include <deque>
#include <map>
#include <set>

namespace kernelbind::source {

/// What may take the place of embedded files.
struct Replacements {
  std::map<std::string, std::string> supplied; ///< the text of each name
  Folders folders;
};

struct File {
  std::string name;      ///< as #line calls it
  std::string_view text; ///< of which the file is the part from `begin` on
  size_t begin = 0;
  Outline outline = {};
  bool is_embedded = false;
  std::filesystem::path path = {}; ///< if it is from the folders
  std::string problem = {};        ///< why it cannot be used
};

class Files {
public:
  /// Throws if a supplied file is malformed, or its name could mean several.
  Files(const Embedded &embedded, const Replacements &replacements);

  /// The embedded text, in which the program's own files count as included.
  const File &whole();
  const File &copy_in(const Part &part);
  std::string_view text_of(const Part &part) const;

  /// The file that takes the place of an embedded part's, or null.
  const File *replacement_of(const Part &part);
  /// A copy of the file that `stand_in` stands for, if it has a guard and is embedded elsewhere.
  const File *copy_for(const Part &stand_in);
  /// What `#include "header"`, or `<header>`, means in a file that is not embedded. May be null.
  const File *find(const std::string &header, bool is_angled, const File &includer);
  /// The part of the directives that have this operand, if they all gave one file. May be null.
  const Part *computed_include(std::string_view operand) const;
  /// Whether the generator left `#include <header>` to the driver.
  bool is_left_to_driver(std::string_view header) const;

  /// The names of the supplied files that were found so far.
  const std::set<std::string> &found_supplied() const { return found_supplied_; }
  /// The paths of the files that were read so far, in that order.
  const std::vector<std::filesystem::path> &paths_read() const { return paths_read_; }

private:
  struct Supplied {
    std::string given_name;
    const File *file;
  };

  void supply(const std::string &given_name, const std::string &bytes);
  File &add(std::string name, format::SourceText source);
  const File *supplied(const std::string &name);
  const File *read(const std::string &name, const std::filesystem::path &path);
  const Part *first_copy(std::string_view name) const;

  const Embedded &embedded_;
  const Folders &folders_;
  std::deque<std::string> texts_;
  std::deque<File> files_;
  std::map<std::string, Supplied> supplied_;
  std::map<std::filesystem::path, const File *> by_path_;
  std::map<const Part *, const File *> by_part_;
  std::multimap<std::string_view, const Part *> copies_; ///< by name
  std::set<std::string> found_supplied_;
  std::vector<std::filesystem::path> paths_read_;
};

} // namespace kernelbind::source
