// Child processes for tests of the cache. They report through their exit status alone.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace kernelbind::test {

/// Runs `body` in a child, which exits with its result.
pid_t start_child(auto body) {
  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0)
    _exit([&]() noexcept { return body(); }());
  return child;
}

/// The exit status, or minus the signal that ended the child.
inline int wait_for_child(pid_t child) {
  int status = 0;
  if (waitpid(child, &status, 0) != child)
    throw std::system_error(errno, std::generic_category(), "waitpid");
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

} // namespace kernelbind::test
