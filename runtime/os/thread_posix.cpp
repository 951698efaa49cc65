#include "os/thread.hpp"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

namespace kernelbind::os {

std::uint64_t thread_id() { return gettid(); }

std::string thread_name() {
  char name[16] = "";
  pthread_getname_np(pthread_self(), name, sizeof name);
  // A thread starts with the beginning of the program's name.
  return std::string_view(program_invocation_short_name).starts_with(name) ? "" : name;
}

bool is_main_thread() { return gettid() == getpid(); }

bool is_only_thread() {
  std::error_code unknown;
  return std::distance(std::filesystem::directory_iterator("/proc/self/task", unknown), {}) == 1;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
  return std::max<long>(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN), 1);
}

void survive_broken_pipes() {
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

ThreadSlot::ThreadSlot(void (*at_thread_end)(void *))
    : exists_(pthread_key_create(&key_, at_thread_end) == 0) {}

void *ThreadSlot::get() const { return exists_ ? pthread_getspecific(key_) : nullptr; }

bool ThreadSlot::set(void *pointer) const {
  return exists_ && pthread_setspecific(key_, pointer) == 0;
}

} // namespace kernelbind::os
