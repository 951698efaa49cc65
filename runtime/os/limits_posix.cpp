#include "os/limits.hpp"

#include "support/strings.hpp"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fstream>
#include <future>
#include <mutex>
#include <optional>
#include <system_error>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

namespace kernelbind::os {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// Safe in a signal handler.
[[noreturn]] void exit_with(std::string_view message) {
  static std::atomic_flag is_exiting;
  while (is_exiting.test_and_set()) // Another thread has its own message, and will exit.
    pause();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(1);
}

std::string past_limit(Work work, std::string_view verb, std::size_t limit, std::string_view unit) {
  std::string subject(work.subject);
  std::ranges::replace_if(subject, [](unsigned char c) { return c < ' '; }, '?');
  return concat(subject, ": error: ", work.activity, " ", verb, " more than the limit of ", limit,
                " ", unit, "\n");
}

// What the signal handlers read. They run on the thread that met the limit.
thread_local std::string_view time_message, stack_message;
thread_local std::uintptr_t stack_end = 0;

void set_handler(int signal, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(signal, &action, nullptr);
}

rlimit limit_on(decltype(RLIMIT_AS) resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit;
}

/// The lower of `ulimit -v` and `ulimit -d`, as the process started.
rlim_t users_cap = RLIM_INFINITY;
constinit std::array<char, 200> shortage_message{};

/// Lowers the limit on the process's data while any of them lives.
class MemoryLimit {
public:
  MemoryLimit(Work work, const Limits &limits)
      : message_(past_limit(work, "needs", limits.memory_bytes / mebibyte, "MiB")) {
    std::size_t mapped = 0, unused = 0, data = 0;
    std::ifstream("/proc/self/statm") >> mapped >> unused >> unused >> unused >> unused >> data;
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));

    const std::lock_guard lock(mutex);
    if (count++ == 0)
      original = limit_on(RLIMIT_DATA);
    const std::size_t room = count * (limits.memory_bytes + limits.stack_bytes);
    // Where the user's own cap is nearer, it is the one that stops the work.
    is_in_force = data != 0 && mapped * page + room < users_cap;
    const rlimit limit{is_in_force ? data * page + room : original.rlim_cur, original.rlim_max};
    setrlimit(RLIMIT_DATA, &limit);
  }
  MemoryLimit(const MemoryLimit &) = delete;
  MemoryLimit &operator=(const MemoryLimit &) = delete;
  ~MemoryLimit() {
    const std::lock_guard lock(mutex);
    if (--count == 0)
      setrlimit(RLIMIT_DATA, &original);
  }

  /// Why an allocation of this work failed.
  std::string_view cause() const {
    return is_in_force ? std::string_view(message_) : shortage_message.data();
  }

private:
  static inline std::mutex mutex;
  static inline std::size_t count = 0;
  static inline rlimit original{};
  static inline std::atomic<bool> is_in_force = false;
  std::string message_;
};

thread_local const MemoryLimit *memory_limit = nullptr;

struct sigaction earlier_fault_action;

void on_fault(int signal, siginfo_t *info, void *) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  if (!stack_message.empty() && address + mebibyte - stack_end < 2 * mebibyte)
    exit_with(stack_message);
  sigaction(signal, &earlier_fault_action, nullptr);
  raise(signal);
}

/// Drivers and the C library abort or crash when they cannot have a thread or a block, and a driver
/// may replace our handlers. So under a cap the program goes on in a child process, and the parent
/// explains a crash.
void continue_in_child() {
  std::signal(SIGCHLD, SIG_DFL); // If it is ignored, the child's status is lost.
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
    _exit(1);
  if (child <= 0)
    return;
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      _exit(1);
  if (WIFEXITED(status))
    _exit(WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGABRT || WTERMSIG(status) == SIGSEGV) {
    std::fprintf(stderr, "The program crashed with signal %d. The likely cause:\n",
                 WTERMSIG(status));
    exit_with(shortage_message.data());
  }
  raise(WTERMSIG(status));
  _exit(1);
}

void install_handlers(int argc, char **argv, char **) {
  const rlim_t address_space = limit_on(RLIMIT_AS).rlim_cur;
  users_cap = std::min(address_space, limit_on(RLIMIT_DATA).rlim_cur);
  const char *program = argc > 0 ? basename(argv[0]) : "";
  if (users_cap == RLIM_INFINITY) {
    std::snprintf(shortage_message.data(), shortage_message.size(), "%s: error: out of memory\n",
                  program);
  } else {
    std::snprintf(shortage_message.data(), shortage_message.size(),
                  "%s: error: out of memory under the cap of %zu MiB; raise 'ulimit -%c'\n",
                  program, static_cast<std::size_t>(users_cap / mebibyte),
                  users_cap == address_space ? 'v' : 'd');
    continue_in_child();
  }
  std::set_new_handler(exit_out_of_memory);
  sigaction(SIGSEGV, nullptr, &earlier_fault_action);
  set_handler(SIGSEGV, on_fault);
  set_handler(SIGVTALRM, [](int, siginfo_t *, void *) {
    if (!time_message.empty())
      exit_with(time_message);
  });
}

// It runs before the constructors of the program and its libraries, which allocate.
[[gnu::used, gnu::section(".preinit_array")]] constexpr auto at_start = install_handlers;

class LimitedThread final : public Worker {
public:
  LimitedThread(Work work, const Limits &limits, const std::function<void(Worker &)> &function)
      : work_(work), limits_(limits), function_(function), memory_(work, limits),
        stack_message_(past_limit(work, "needs", limits.stack_bytes / mebibyte, "MiB of stack")) {}

  void run() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, limits_.stack_bytes);
    pthread_attr_setguardsize(&attributes, mebibyte);
    pthread_t thread;
    const int error = pthread_create(&thread, &attributes, start, this);
    pthread_attr_destroy(&attributes);
    if (error != 0 && users_cap != RLIM_INFINITY)
      exit_with(shortage_message.data());
    if (error != 0)
      throw std::system_error(error, std::generic_category(), "cannot start a thread");

    if (outcome_.get())
      pthread_detach(thread);
    else
      pthread_join(thread, nullptr);
    if (exception_)
      std::rethrow_exception(exception_);
  }

  [[noreturn]] void sleep_for_ever() {
    time_limit_.reset();
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::promise<bool> promise = std::move(is_abandoned_);
    promise.set_value(true);
    while (true)
      pause();
  }

private:
  static void *start(void *self) {
    static_cast<LimitedThread *>(self)->work();
    return nullptr;
  }

  void work() {
    // The handler of an overflow needs a stack. It lies at the start of the thread's own.
    std::array<char, 64 << 10> handler_stack;
    stack_t stack{handler_stack.data(), 0, handler_stack.size()}, earlier_stack{};
    sigaltstack(&stack, &earlier_stack);
    stack_end = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - limits_.stack_bytes;
    stack_message = stack_message_;
    memory_limit = &memory_;
    try {
      time_limit_.emplace(work_, limits_.seconds);
      function_(*this);
    } catch (...) {
      exception_ = std::current_exception();
    }
    time_limit_.reset();
    sigaltstack(&earlier_stack, nullptr);
    is_abandoned_.set_value(false);
  }

  Work work_;
  const Limits &limits_;
  const std::function<void(Worker &)> &function_;
  MemoryLimit memory_;
  std::string stack_message_;
  std::optional<TimeLimit> time_limit_;
  std::exception_ptr exception_;
  std::promise<bool> is_abandoned_;
  std::future<bool> outcome_ = is_abandoned_.get_future();
};

} // namespace

struct TimeLimit::Timer {
  std::string message;
  timer_t id{};
};

TimeLimit::TimeLimit(Work work, std::size_t seconds, Clock clock)
    : timer_(std::make_unique<Timer>(Timer{past_limit(work, "takes", seconds, "seconds")})) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGVTALRM;
  event.sigev_notify_thread_id = gettid();
  if (timer_create(clock == Clock::Thread ? CLOCK_THREAD_CPUTIME_ID : CLOCK_PROCESS_CPUTIME_ID,
                   &event, &timer_->id) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a timer");
  time_message = timer_->message;

  sigset_t alarm; // A process inherits the signals that its parent blocks.
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGVTALRM);
  pthread_sigmask(SIG_UNBLOCK, &alarm, nullptr);
  const itimerspec once{{}, {static_cast<std::time_t>(seconds), 0}};
  timer_settime(timer_->id, 0, &once, nullptr);
}

TimeLimit::~TimeLimit() {
  timer_delete(timer_->id);
  time_message = {};
}

void exit_out_of_memory() {
  exit_with(memory_limit ? memory_limit->cause() : shortage_message.data());
}

void Worker::abandon() { static_cast<LimitedThread *>(this)->sleep_for_ever(); }

void run_limited(Work work, const Limits &limits, const std::function<void(Worker &)> &function) {
  LimitedThread(work, limits, function).run();
}

} // namespace kernelbind::os
