// What tests need of the operating system. A _posix and a _windows file define it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace kernelbind::test {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

bool is_wine();

/// Between the folders of a variable such as PATH.
inline constexpr char list_separator = is_windows ? ';' : ':';

/// Unlike the constructor, it takes the text for UTF-8 on Windows too.
inline std::filesystem::path from_utf8(const std::string &text) {
  return std::u8string(text.begin(), text.end());
}

/// A null `value` removes the variable.
void set_variable(const char *name, const char *value);

/// The folder of the test program.
std::filesystem::path programs();

/// A program that runs beside the test, with the test's environment and output.
class Child {
public:
  /// What wait() gives after kill().
  static constexpr int killed = 137;

  explicit Child(std::vector<std::string> command);
  /// Its exit status, as a shell gives it. Call it once.
  int wait() const;
  void kill() const;

private:
  std::intptr_t process_;
};

/// A plug-in of the build, by its target's name. Null if it cannot be loaded.
void *load_plugin(const std::string &name);
void *find_in_plugin(void *plugin, const char *function);
void unload_plugin(void *plugin);
bool is_plugin_loaded(const std::string &name);

} // namespace kernelbind::test
