// The registries' files, read without Clang so that thousands of entries cost little:
//
//   folders --Registry--> Entry --read_program--> ir::Program
#pragma once

#include "formats/registry/manifest.hpp"

#include <deque>
#include <filesystem>

namespace kernelbind::registry {

struct File {
  std::filesystem::path path;
  /// With its includes in place. Its #line directives give paths within their registries.
  std::string text;
  std::vector<std::string> includes;
  std::vector<format::Directive> directives;
};

struct Tuned : File {
  format::Tuned manifest;
};

struct Entry : File {
  format::Entry manifest;
  std::vector<const Tuned *> tuned; ///< The highest priority first.
};

/// An entry under its name or an alias.
struct Selection {
  const Entry *entry;
  std::string name;
};

class Registry {
public:
  /// Reads kernelbind's own registry and these. Throws for a faulty file, and for two entries with
  /// one name.
  explicit Registry(const std::vector<std::string> &more_folders = {});
  Registry(const Registry &) = delete;
  Registry &operator=(const Registry &) = delete;

  /// A glob selects an entry by an alias only if it does not match the entry's name. Throws for a
  /// name or a glob that selects nothing.
  std::vector<Selection> select(const std::vector<std::string> &names_or_globs) const;

  const std::vector<std::filesystem::path> &roots() const { return roots_; }
  /// The roots and all folders in them. Adding a file changes one of these.
  const std::vector<std::string> &folders() const { return folders_; }

private:
  void read_folder(const std::filesystem::path &root);
  void add_entry(Entry entry);
  void link(const Tuned &tuned);

  std::vector<std::filesystem::path> roots_;
  std::vector<std::string> folders_;
  std::deque<Entry> entries_;
  std::deque<Tuned> tuned_;
  std::map<std::string, Entry *> by_name_;
};

} // namespace kernelbind::registry
