#include "os/process.hpp"

#include "os/file.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <sstream>

namespace kernelbind::os {

std::uint64_t process_id() { return getpid(); }

std::uint64_t user_id() { return geteuid(); }

const char *program_name() { return program_invocation_short_name; }

std::filesystem::path executable_path() {
  std::error_code no_proc;
  return std::filesystem::read_symlink("/proc/self/exe", no_proc);
}

std::uint64_t max_file_size() {
  rlimit allowed{};
  return getrlimit(RLIMIT_FSIZE, &allowed) == 0 ? allowed.rlim_cur : 0;
}

bool is_privileged() { return getuid() != geteuid() || getgid() != getegid(); }

const char *variable(const char *name) { return getenv(name); }

const char *trusted_variable(const char *name) { return secure_getenv(name); }

std::vector<std::string> trusted_folders(const char *name) {
  const char *value = trusted_variable(name);
  std::istringstream list(value ? value : "");
  std::vector<std::string> folders;
  for (std::string folder; std::getline(list, folder, ':');)
    if (!folder.empty())
      folders.push_back(folder);
  return folders;
}

std::filesystem::path cache_home() {
  if (const char *folder = trusted_variable("XDG_CACHE_HOME"); folder && *folder == '/')
    return folder;
  const char *home = trusted_variable("HOME");
  return home && *home ? std::filesystem::path(home) / ".cache" : "";
}

struct ProcessLock::Held {
  File file{"/proc/self/comm", Open::read};
};

ProcessLock::ProcessLock() : held_(std::make_unique<Held>()) {
  while (held_->file.lock(/*wait=*/true) != Locking::acquired && errno == EINTR) {
  }
}

ProcessLock::~ProcessLock() { held_->file.unlock(); }

void on_fork_in_child(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

} // namespace kernelbind::os
