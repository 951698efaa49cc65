// How soon a new process has its first result, with the driver's own cache off.
//
//   bench_startup FIRST_RESULT_PROGRAM KERNEL_FILE
#include "support/process.hpp"

#include <kernelbind/device.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>

using namespace kernelbind::test;

namespace {

constexpr size_t rounds = 5;

class Timings {
public:
  void add(const ScratchFolder &cache, std::vector<std::string> command) {
    command.insert(command.begin(), {"env", "POCL_KERNEL_CACHE=0", "CUDA_CACHE_DISABLE=1",
                                     "KERNELBIND_CACHE_DIR=" + cache.path().string()});
    const auto start = std::chrono::steady_clock::now();
    const Outcome outcome = run(command);
    const std::chrono::duration<double, std::milli> whole =
        std::chrono::steady_clock::now() - start;
    if (outcome.status != 0)
      throw std::runtime_error(outcome.err);
    std::istringstream(outcome.out) >> context_.emplace_back() >> result_.emplace_back();
    process_.push_back(whole.count());
  }

  double result() const { return median(result_); }

  void print(const char *name) const {
    std::printf("%-20s%12.1f%14.1f%15.1f\n", name, median(context_), result(), median(process_));
  }

private:
  static double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  std::vector<double> context_, result_, process_;
};

} // namespace

int main(int argc, char **argv) try {
  if (argc != 3)
    throw std::runtime_error("it takes the program to time and its kernel file");
  Timings by_hand, cold, warm;
  for (size_t round = 0; round < rounds; ++round) {
    const ScratchFolder cache;
    by_hand.add(cache, {argv[1], argv[2]});
    cold.add(cache, {argv[1]});
    warm.add(cache, {argv[1]});
  }
  std::printf("Device: %s\n\n", kb::default_device().name().c_str());
  std::printf("%-20s%12s%14s%15s\n", "Milliseconds", "to context", "first result", "whole process");
  by_hand.print("raw C");
  cold.print("wrapper, cold");
  warm.print("wrapper, warm");
  std::printf("\nA warm start has its first result %.1fx sooner than a cold one.\n",
              cold.result() / warm.result());
} catch (const std::exception &error) {
  std::fprintf(stderr, "bench_startup: %s\n", error.what());
  return 1;
}
