// This process: who it is, what it may do, and its forks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace kernelbind::os {

std::uint64_t process_id();
/// Of the user that the process acts as.
std::uint64_t user_id();
/// As it was started, without the folder.
const char *program_name();
/// Empty if it is not known.
std::filesystem::path executable_path();
/// Writing past this offset of a file would end the process.
std::uint64_t max_file_size();

/// Whether the process acts as another user or group than the one that started it.
bool is_privileged();
/// As std::getenv(), but in UTF-8 on Windows too.
const char *variable(const char *name);
/// The same, but null in a privileged process, which must take no path from its caller.
const char *trusted_variable(const char *name);
/// The folders that such a variable lists in the manner of PATH, without the empty ones.
std::vector<std::string> trusted_folders(const char *name);
/// Where the user's programs keep their caches. Empty if the environment does not say.
std::filesystem::path cache_home();

/// One lock for the process, which copies of the runtime in other libraries take too, though they
/// share no symbol. It locks nothing on a system that has no means to.
class ProcessLock {
public:
  ProcessLock();
  ProcessLock(const ProcessLock &) = delete;
  ~ProcessLock();

private:
  struct Held;
  std::unique_ptr<Held> held_;
};

/// From now on each child that fork() makes calls `handler` first, on its only thread.
void on_fork_in_child(void (*handler)());

} // namespace kernelbind::os
