#include "soak.hpp"

#include "calls.kb.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <future>

namespace {

/// Launches with a total and a term of its own, and checks the total.
void count_up(const kb::queue &queue, cl_int term, cl_long launches) {
  const kb::buffer<cl_long> total(std::vector<cl_long>{0});
  const kb::buffer<cl_long> terms(std::vector<cl_long>{term});
  const kb::launch how = kb::launch(1).on(queue);
  for (cl_int n = 1; n <= launches; ++n) {
    const kb::event done = calls::few(how, total, terms, n);
    // Commands that wait in a queue take memory.
    if (n % 1000 == 0 || n == launches)
      done.wait();
  }
  if (total.read()[0] != launches * (launches + 1) / 2 + launches * term)
    throw std::runtime_error("a total is wrong");
}

} // namespace

long resident_kib() {
  long size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * (sysconf(_SC_PAGESIZE) / 1024);
}

void launch_from_threads() {
  std::printf("\n");
  for (const bool shared : {true, false}) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::future<void>> threads;
    for (cl_int index = 0; index < 8; ++index)
      threads.push_back(std::async(
          std::launch::async, count_up,
          shared ? kb::default_queue() : kb::queue(kb::queue_options::in_order), index, 100'000));
    for (std::future<void> &thread : threads)
      thread.get();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::printf("8 threads x 100,000 launches, %s: exact, in %.1f s\n",
                shared ? "one queue" : "a queue each", taken.count());
  }
}

void watch_memory() {
  std::printf("\nResident KiB after each 100,000 of a million launches:\n");
  for (int step = 0; step < 10; ++step) {
    count_up(kb::default_queue(), step, 100'000);
    std::printf(" %ld", resident_kib());
  }
  std::printf("\n");
}
