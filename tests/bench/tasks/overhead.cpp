// What a task costs, beside StarPU, and how a million of them scale.
//
//   bench_tasks [BLOCKS]    With a number, only how the cost grows from that many blocks.
#include "growth.hpp"
#include "starpu.hpp"
#include "tick.kb.hpp"

#include <kernelbind/tasks.hpp>

#include <sys/resource.h>

#include <cstdio>
#include <numeric>
#include <thread>

namespace {

enum class Kind { kernels, host };

/// Counts up in tasks that take turns on some numbers.
class Counting {
public:
  Counting(Kind kind, unsigned counters)
      : kind_(kind), counts_(counters), graph_({kb::default_device()}) {
    for (cl_uint &count : counts_)
      tracked_.push_back(graph_.track(&count, 1));
    run(counters);
  }

  void run(unsigned tasks) {
    const kb::launch one(1);
    for (unsigned i = 0; i < tasks; ++i) {
      const kb::tracked<cl_uint> &count = tracked_[i % tracked_.size()];
      if (kind_ == Kind::kernels)
        graph_.submit(tick::tick, one, count);
      else
        graph_.submit([](cl_uint *value) { ++*value; }, count);
    }
    graph_.wait();
    total_ += tasks;
    if (std::accumulate(counts_.begin(), counts_.end(), 0U) != total_)
      throw std::runtime_error("the count is wrong");
  }

private:
  Kind kind_;
  std::vector<cl_uint> counts_;
  kb::graph graph_;
  std::vector<kb::tracked<cl_uint>> tracked_;
  unsigned total_ = 0;
};

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1.024e-3 * static_cast<double>(usage.ru_maxrss);
}

void scale(const char *name, Kind kind) {
  Counting counting(kind, 1);
  const double before = peak_megabytes();
  const double few = seconds_of([&] { counting.run(100'000); });
  const double many = seconds_of([&] { counting.run(1'000'000); });
  std::printf("%-12s 100,000 in %.2f s, 1,000,000 in %.2f s; the process's peak grew from %.0f to "
              "%.0f MB\n",
              name, few, many, before, peak_megabytes());
}

double own_seconds(Kind kind, unsigned tasks, unsigned counters) {
  Counting counting(kind, counters);
  return best_seconds([&] { counting.run(tasks); }) / tasks;
}

void compare(const char *name, Kind kind, unsigned tasks, unsigned counters) {
  const double own = own_seconds(kind, tasks, counters);
  std::printf("%-26s %6.2f us a task", name, 1e6 * own);
#ifdef HAS_STARPU
  const double peer = kind == Kind::kernels
                          ? starpu_kernel_chain(kb::default_device().handle(), tasks)
                          : starpu_host_tasks(tasks, counters, false);
  std::printf("; StarPU %6.2f us; ratio %.2f", 1e6 * peer, own / peer);
  if (kind == Kind::host && std::thread::hardware_concurrency() > 1) {
    const double spared = starpu_host_tasks(tasks, counters, true);
    std::printf("; with a core to submit on %6.2f us; ratio %.2f", 1e6 * spared, own / spared);
  }
#endif
  std::printf("\n");
}

} // namespace

int main(int argc, char **argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    std::printf("%s\n", kb::default_device().name().c_str());
    if (argc > 1) {
      // Tiles lie in four rows, and the square matrix has a fifth as many columns.
      const size_t blocks = std::stoul(argv[1]);
      if (blocks == 0 || blocks % 20 != 0)
        throw std::runtime_error("the number of blocks must be a multiple of 20");
      print_growth(blocks);
      return 0;
    }
    scale("host tasks", Kind::host);
    scale("kernels", Kind::kernels);
    compare("a chain of tiny kernels", Kind::kernels, 20'000, 1);
    compare("a chain of host tasks", Kind::host, 50'000, 1);
    compare("1,000 host chains", Kind::host, 50'000, 1000);
#ifndef HAS_STARPU
    std::puts("SKIPPED: the comparison with StarPU, which is not installed: run ./dev bench tasks");
#endif
    print_growth(1000);
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bench_tasks: %s\n", error.what());
    return 1;
  }
}
