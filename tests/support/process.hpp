// Running a program as a user would.
#pragma once

#include "support/scratch_folder.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <vector>

namespace kernelbind::test {

struct Outcome {
  int status = 0; ///< As a shell gives it: 128 and more after a signal.
  std::string out;
  std::string err;
};

#ifdef _WIN32
/// Runs a program in `folder`. Its lines end as they do elsewhere. It is in system_windows.cpp.
Outcome run(std::vector<std::string> command, const std::filesystem::path &folder = ".");
#else
/// Runs a command, found on PATH, in `folder`. Start it with "env" to set variables.
inline Outcome run(std::vector<std::string> command, const std::filesystem::path &folder = ".") {
  const ScratchFolder streams;
  const std::string out = streams / "out", err = streams / "err";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());

  std::vector<char *> words;
  for (std::string &word : command)
    words.push_back(word.data());
  words.push_back(nullptr);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), command[0]);

  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      throw std::system_error(errno, std::generic_category(), command[0]);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out),
          read_file(err)};
}
#endif

} // namespace kernelbind::test
