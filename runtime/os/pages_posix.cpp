#include "os/pages.hpp"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <system_error>
#include <thread>

#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kernelbind::os {
namespace {

/// On the stack of the thread that waits.
struct Fault {
  void *address;
  Fault *next = nullptr;
  bool is_served = false;
  sem_t done{};
};

std::atomic<Fault *> waiting_faults = nullptr;
sem_t has_faults;
pthread_t fault_server;
pid_t served_process = 0;
struct sigaction handler_before;

void wait_on(sem_t &semaphore) {
  while (sem_wait(&semaphore) != 0) {
  }
}

void run_fault_server(bool (*serve)(void *)) {
  for (;;) {
    wait_on(has_faults);
    for (Fault *next = waiting_faults.exchange(nullptr); Fault *fault = next;) {
      next = fault->next;
      fault->is_served = serve(fault->address);
      sem_post(&fault->done);
    }
  }
}

bool is_fault_served(void *address) {
  if (getpid() != served_process)
    return false;
  // A driver that copies with the processor, while it serves a fault.
  if (pthread_equal(pthread_self(), fault_server)) {
    const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(address) & -page_size();
    return mprotect(reinterpret_cast<void *>(page), 1, PROT_READ | PROT_WRITE) == 0;
  }
  Fault fault{address};
  sem_init(&fault.done, 0, 0);
  while (!waiting_faults.compare_exchange_weak(fault.next, &fault)) {
  }
  sem_post(&has_faults);
  wait_on(fault.done);
  return fault.is_served;
}

void on_page_fault(int signal, siginfo_t *info, void *context) {
  const int error = errno;
  const bool is_served = info->si_code == SEGV_ACCERR && is_fault_served(info->si_addr);
  errno = error;
  if (is_served)
    return;
  if (handler_before.sa_handler == SIG_DFL || handler_before.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    raise(signal);
  } else if (handler_before.sa_flags & SA_SIGINFO) {
    handler_before.sa_sigaction(signal, info, context);
  } else {
    handler_before.sa_handler(signal);
  }
}

} // namespace

std::size_t page_size() { return static_cast<std::size_t>(getpagesize()); }

void *map_pages(std::size_t size) {
  void *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? nullptr : pages;
}

void unmap_pages(void *pages, std::size_t size) { munmap(pages, size); }

void move_pages(void *from, void *to, std::size_t size) {
  if (mremap(from, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "mremap");
}

void set_accessible(void *pages, std::size_t size, bool is_accessible) {
  if (mprotect(pages, size, is_accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
    throw std::system_error(errno, std::generic_category(), "mprotect");
}

void serve_faults(bool (*serve)(void *)) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!served_process) {
    sem_init(&has_faults, 0, 0);
    std::thread server(run_fault_server, serve);
    fault_server = server.native_handle();
    server.detach();
    served_process = getpid();
  }
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  if (action.sa_sigaction == on_page_fault)
    return;
  handler_before = action;
  action.sa_sigaction = on_page_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigaction(SIGSEGV, &action, nullptr);
}

} // namespace kernelbind::os
