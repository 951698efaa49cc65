// How soon a new process has its first result, beside plain OpenCL with the driver's own cache.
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

enum class Caches { warm, empty, warm_but_drivers_off };

class Row {
public:
  Row(const char *name, Caches caches, std::vector<std::string> command)
      : name_(name), caches_(caches), command_(std::move(command)) {
    if (caches != Caches::empty)
      start(kept_);
  }

  void time() {
    const ScratchFolder empty;
    const auto before = std::chrono::steady_clock::now();
    const std::string printed = start(caches_ == Caches::empty ? empty : kept_);
    const std::chrono::duration<double, std::milli> whole =
        std::chrono::steady_clock::now() - before;
    std::istringstream(printed) >> context_.emplace_back() >> result_.emplace_back();
    process_.push_back(whole.count());
  }

  void print(const Row &peer) const {
    std::printf("%-40s%11.1f%9.1f %5.2fx%9.1f %5.2fx\n", name_, median(context_), median(result_),
                median(result_) / median(peer.result_), median(process_),
                median(process_) / median(peer.process_));
  }

private:
  /// Runs the program with all caches in `folder`, and returns what it printed.
  std::string start(const ScratchFolder &folder) const {
    const bool is_off = caches_ == Caches::warm_but_drivers_off;
    std::vector<std::string> command{"env",
                                     is_off ? "POCL_KERNEL_CACHE=0" : "POCL_KERNEL_CACHE=1",
                                     is_off ? "CUDA_CACHE_DISABLE=1" : "CUDA_CACHE_DISABLE=0",
                                     "POCL_CACHE_DIR=" + (folder / "pocl").string(),
                                     "CUDA_CACHE_PATH=" + (folder / "nvidia").string(),
                                     "KERNELBIND_CACHE_DIR=" + (folder / "kernelbind").string()};
    command.insert(command.end(), command_.begin(), command_.end());
    const Outcome outcome = run(command);
    if (outcome.status != 0)
      throw std::runtime_error(outcome.err);
    return outcome.out;
  }

  static double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
  }

  const char *name_;
  Caches caches_;
  std::vector<std::string> command_;
  ScratchFolder kept_;
  std::vector<double> context_, result_, process_;
};

} // namespace

int main(int argc, char **argv) try {
  if (argc != 3)
    throw std::runtime_error("it takes the program to time and its kernel file");
  const std::vector<std::string> by_hand{argv[1], argv[2]}, wrapper{argv[1]};
  Row pairs[][2] = {
      {{"a later run: raw C", Caches::warm, by_hand}, {"  wrapper", Caches::warm, wrapper}},
      {{"the first run: raw C", Caches::empty, by_hand}, {"  wrapper", Caches::empty, wrapper}},
      {{"a later run, driver's cache off: raw C", Caches::warm_but_drivers_off, by_hand},
       {"  wrapper", Caches::warm_but_drivers_off, wrapper}}};
  for (size_t round = 0; round < rounds; ++round)
    for (auto &pair : pairs)
      for (Row &row : pair)
        row.time();
  std::printf("Device: %s\n\n", kb::default_device().name().c_str());
  std::printf("%-40s%11s%16s%16s\n", "Milliseconds", "to context", "first result", "whole process");
  for (const auto &pair : pairs)
    for (const Row &row : pair)
      row.print(pair[0]);
} catch (const std::exception &error) {
  std::fprintf(stderr, "bench_startup: %s\n", error.what());
  return 1;
}
