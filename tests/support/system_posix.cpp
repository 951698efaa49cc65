#include "support/system.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace kernelbind::test {
namespace {

void *open_plugin(const std::string &name, int flags) {
  return dlopen((programs() / ("../lib/lib" + name + ".so")).c_str(), RTLD_NOW | flags);
}

} // namespace

bool is_wine() { return false; }

void set_variable(const char *name, const char *value) {
  value ? setenv(name, value, 1) : unsetenv(name);
}

std::filesystem::path programs() {
  return std::filesystem::canonical("/proc/self/exe").parent_path();
}

Child::Child(std::vector<std::string> command) {
  std::vector<char *> words(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i)
    words[i] = command[i].data();
  pid_t child = 0;
  if (const int error = posix_spawn(&child, words[0], nullptr, nullptr, words.data(), environ))
    throw std::system_error(error, std::generic_category(), command[0]);
  process_ = child;
}

int Child::wait() const {
  int status = 0;
  if (waitpid(static_cast<pid_t>(process_), &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "waitpid");
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void Child::kill() const { ::kill(static_cast<pid_t>(process_), SIGKILL); }

void *load_plugin(const std::string &name) { return open_plugin(name, 0); }

void *find_in_plugin(void *plugin, const char *function) { return dlsym(plugin, function); }

void unload_plugin(void *plugin) { dlclose(plugin); }

bool is_plugin_loaded(const std::string &name) { return open_plugin(name, RTLD_NOLOAD) != nullptr; }

} // namespace kernelbind::test
