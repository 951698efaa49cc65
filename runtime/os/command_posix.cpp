#include "os/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace kernelbind::os {

std::optional<std::string> run_program(std::vector<std::string> words,
                                       const std::filesystem::path &folder) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string &word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);

  std::fflush(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = posix_spawn(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return "could not be started: " + std::generic_category().message(error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return "could not be waited for: " + std::generic_category().message(errno);
  if (WIFSIGNALED(status))
    return "was ended by signal " + std::to_string(WTERMSIG(status));
  if (WEXITSTATUS(status) != 0)
    return "failed with status " + std::to_string(WEXITSTATUS(status));
  return std::nullopt;
}

void set_variable(const char *name, const char *value) { setenv(name, value, 1); }

void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int step_bytes = 16 << 20;
  mallopt(M_TOP_PAD, step_bytes);
  mallopt(M_MMAP_THRESHOLD, 2 * step_bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * step_bytes);
#endif
}

void share_one_heap() {
#ifdef __GLIBC__
  mallopt(M_ARENA_MAX, 1);
#endif
}

} // namespace kernelbind::os
