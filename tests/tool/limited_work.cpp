// Work that meets each limit of os/limits.hpp, or stays within them: `limited_work KIND`.
#include "os/limits.hpp"

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace kernelbind::os;

constexpr Limits limits{1, 64 << 20, 4 << 20};

void spin(double seconds) {
  const std::clock_t start = std::clock();
  while (static_cast<double>(std::clock() - start) < seconds * CLOCKS_PER_SEC) {
  }
}

int descend(int depth) {
  volatile char frame[1000] = {};
  return depth == 0 ? 0 : descend(depth - 1) + frame[depth % 1000];
}

struct Unwound {
  ~Unwound() { std::puts("unwound"); }
};

void work(const std::string &kind, Worker &worker) {
  if (kind == "time") {
    spin(30);
  } else if (kind == "memory") {
    std::printf("%d\n", std::vector<volatile char *>(100 << 20).back() != nullptr);
  } else if (kind == "stack") {
    std::printf("%d\n", descend(1'000'000));
  } else if (kind == "crash") {
    std::raise(SIGSEGV);
  } else if (kind == "terminate") {
    std::raise(SIGTERM);
  } else if (kind == "abandon") {
    const Unwound unwound;
    worker.abandon();
  } else if (kind == "wait") {
    std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  } else if (kind == "share") {
    spin(0.6);
  }
}

} // namespace

int main(int argc, char **argv) {
  for (const std::string kind : std::vector<const char *>(argv + 1, argv + argc))
    if (kind == "threads") {
      const TimeLimit limit({"a.cl", "generating"}, 1, TimeLimit::Clock::Process);
      std::thread(spin, 30).join();
    } else {
      run_limited({"a.cl", "parsing"}, limits, [&](Worker &worker) { work(kind, worker); });
    }
  // No limit outlasts its work.
  std::vector<char> large;
  large.reserve(200 << 20);
  std::printf("done with %zu MiB\n", large.capacity() >> 20);
}
