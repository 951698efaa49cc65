#pragma once

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>

namespace kernelbind::test {

inline std::string read_file(const std::filesystem::path &path) {
  std::ifstream in(path, std::ios::binary);
  if (!in)
    throw std::system_error(errno, std::generic_category(), path.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

/// A new, empty folder that is removed with all it holds.
class ScratchFolder {
public:
  ScratchFolder() {
#ifdef _WIN32
    for (auto number = std::chrono::steady_clock::now().time_since_epoch().count();; ++number) {
      // Every test that takes a path gets one that no code page has.
      path_ =
          std::filesystem::temp_directory_path() / (L"kernelbind-é日-" + std::to_wstring(number));
      if (std::filesystem::create_directory(path_))
        break;
    }
#else
    std::string pattern = std::filesystem::temp_directory_path() / "kernelbind-XXXXXX";
    if (!mkdtemp(pattern.data()))
      throw std::system_error(errno, std::generic_category(), pattern);
    path_ = pattern;
#endif
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path &path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path &name) const { return path_ / name; }

  /// Writes a file, with the folders that lead to it, and returns its path.
  std::filesystem::path write(const std::filesystem::path &name, std::string_view text) const {
    const auto file = path_ / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
  }

  std::string read(const std::filesystem::path &name) const { return read_file(path_ / name); }

private:
  std::filesystem::path path_;
};

} // namespace kernelbind::test
