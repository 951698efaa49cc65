#include "offline/process.hpp"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <future>

namespace kernelbind::offline {
namespace {

std::optional<std::string> wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      return "could not be waited for: " + std::generic_category().message(errno);
  if (WIFSIGNALED(status))
    return fmt::format("was ended by signal {}", WTERMSIG(status));
  if (WEXITSTATUS(status) != 0)
    return fmt::format("failed with status {}", WEXITSTATUS(status));
  return std::nullopt;
}

} // namespace

std::optional<std::string> find_program(const std::string &name) {
  const auto found = llvm::sys::findProgramByName(name);
  if (!found || !llvm::sys::fs::can_execute(*found))
    return std::nullopt;
  return std::filesystem::absolute(*found);
}

std::optional<std::string> run_program(const std::string &path, std::vector<std::string> words,
                                       const std::filesystem::path &folder) {
  // Vendors' tools find their installation through their own path.
  words.front() = path;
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
  const int error = posix_spawn(&child, path.c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    return "could not be started: " + std::generic_category().message(error);

  auto outcome = std::async(wait_for, child);
  for (int minutes = 1; outcome.wait_for(std::chrono::minutes(1)) == std::future_status::timeout;
       ++minutes)
    fmt::print(stderr, "kernelbind: {} has run for {} min\n",
               std::filesystem::path(path).filename().string(), minutes);
  return outcome.get();
}

std::string quoted_command(const std::vector<std::string> &words) {
  const auto is_plain = [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("+,-./:=@_").contains(c);
  };
  std::vector<std::string> quoted;
  for (const std::string &word : words) {
    llvm::SmallVector<llvm::StringRef> parts;
    llvm::StringRef(word).split(parts, '\'');
    quoted.push_back(!word.empty() && std::ranges::all_of(word, is_plain)
                         ? word
                         : '\'' + llvm::join(parts, "'\\''") + '\'');
  }
  return llvm::join(quoted, " ");
}

} // namespace kernelbind::offline
