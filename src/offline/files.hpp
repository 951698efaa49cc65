// Whole files. Failures throw std::runtime_error, with the path.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace kernelbind::offline {

std::string read_file(const std::filesystem::path &path);
void write_file(const std::filesystem::path &path, std::string_view bytes);

/// A file of objects or a library, named with --link.
struct Object {
  std::string path;
  std::shared_ptr<const std::string> bytes;
  /// The target whose linker takes it: from its record, else from its name.
  std::string target;
  bool is_recorded = false;

  /// Throws for a file that is damaged, or is a whole program.
  static Object read(const std::string &path);

  std::string name() const { return std::filesystem::path(path).filename(); }
  std::string_view payload() const;
};

} // namespace kernelbind::offline
