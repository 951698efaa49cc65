// The cost of a launch beside raw OpenCL, cl::KernelFunctor and Boost.Compute, and launches in
// bulk.
//
//   bench_launch [time] [instructions] [bounds] [threads] [memory]     the default is all
//   bench_launch [sets=N] [raw-sets=N] [reused-sets=N]        N sets of options in turn
#include "bounds.hpp"
#include "calls.kb.h"
#include "contest.h"
#include "counting.hpp"
#include "soak.hpp"

#include <kernelbind/kernelbind.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

namespace {

Runner from_c(auto launch, const contest &c) {
  return [=] {
    if (const cl_int status = launch(&c))
      throw std::runtime_error(std::string(kb_status_name(status)) + ' ' + kb_last_error());
  };
}

Runner c_alternating(const contest &c) {
  const auto first = kb::options(FIRST_OPTIONS).raw(), second = kb::options(SECOND_OPTIONS).raw();
  return from_c(
      [=](const contest *own) {
        const kb_option_set *const options[] = {first.handle(), second.handle()};
        return launch_c_alternating(own, options);
      },
      c);
}

struct Contestant {
  const char *name;
  Runner (*prepare)(const contest &);
  /// If it alternates between two sets of options: the row that does the same with none.
  size_t without_options = 0;
};

constexpr Contestant contestants[] = {
    {"raw C", [](const contest &c) { return from_c(launch_raw, c); }},
    {"C wrapper", [](const contest &c) { return from_c(launch_c_wrapper, c); }},
    {"C++ wrapper, no event", [](const contest &c) { return cpp_wrapper(c, false); }},
    {"C++ wrapper", [](const contest &c) { return cpp_wrapper(c, true); }},
    {"cl::KernelFunctor", kernel_functor},
    {"Boost.Compute", boost_compute},
    {"C++, new launches", [](const contest &c) { return cpp_new_launches(c, false); }},
    {"raw C, only changes", [](const contest &c) { return from_c(launch_raw_changes, c); }},
    {"C wrapper", c_alternating, 1},
    {"C++ wrapper", cpp_alternating, 3},
    {"C++, new launches", [](const contest &c) { return cpp_new_launches(c, true); }, 6}};

/// For each contest, a figure for each contestant.
using Table = std::vector<std::vector<double>>;

class Arena {
public:
  explicit Arena(int launches) {
    contest c{.queue = kb_default_queue(),
              .kernel = {},
              .buffers = {},
              .many = 0,
              .changing = 0,
              .launches = launches};
    for (int set = 0; set < 2; ++set)
      for (cl_mem &raw : c.buffers[set])
        raw = buffers_.emplace_back(std::vector<cl_long>{set + 1}).handle();
    for (c.many = 0; c.many < 2; ++c.many) {
      const kb_kernel *kernel = kb::find_kernel(calls_module(), c.many ? "many" : "few");
      c.kernel = kernels_.emplace_back(kb::create_kernel(kernel)).handle();
      for (const int changing : {-1, 0}) {
        c.changing = changing;
        contests.push_back(c);
      }
    }
  }

  /// Microseconds a launch, until the last has finished. Throws if the result is wrong.
  double time(const contest &c, const Contestant &who, const Runner &run) const {
    const cl_long before = total();
    const auto start = std::chrono::steady_clock::now();
    run();
    kb::finish();
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    cl_long wanted = who.without_options ? cl_long{mean_bonus} * c.launches : 0;
    for (cl_int n = 0; n < c.launches; ++n) {
      const cl_int i = n & c.changing, term = (i & 1) + 1;
      wanted += n + (c.many ? 11 * term + 12 * i : term);
    }
    if (total() - before != wanted)
      throw std::runtime_error("a result is wrong");
    return taken.count() / c.launches;
  }

  std::vector<contest> contests;

private:
  cl_long total() const { return buffers_[0].read()[0] + buffers_[buffer_count].read()[0]; }

  std::vector<kb::buffer<cl_long>> buffers_;
  std::vector<kb::kernel_handle> kernels_;
};

void print(const char *title, const Table &table, int decimals) {
  std::printf("\n%-24s%18s%18s%18s%18s\n", title, "3, all change", "3, one changes",
              "25, all change", "25, one changes");
  for (size_t who = 0; who < std::size(contestants); ++who) {
    const size_t peer = contestants[who].without_options;
    if (peer != 0 && contestants[who - 1].without_options == 0)
      std::printf("Alternating between two sets of options, beside the same with none:\n");
    std::printf("%-24s", contestants[who].name);
    for (const std::vector<double> &column : table)
      std::printf("%10.*f %6.3fx", decimals, column[who], column[who] / column[peer]);
    std::printf("\n");
  }
}

/// The median of many short rounds, with the contestants in a new order in each.
void compare_times() {
  constexpr size_t rounds = 101;
  const Arena arena(300);
  std::mt19937 random(1);
  Table table;
  for (const contest &c : arena.contests) {
    std::vector<Runner> runners;
    std::vector<size_t> order;
    for (const Contestant &contestant : contestants) {
      order.push_back(runners.size());
      arena.time(c, contestant, runners.emplace_back(contestant.prepare(c)));
    }
    Table samples(runners.size());
    for (size_t round = 0; round < rounds; ++round) {
      std::ranges::shuffle(order, random);
      for (const size_t who : order)
        samples[who].push_back(arena.time(c, contestants[who], runners[who]));
    }
    table.emplace_back();
    for (std::vector<double> &times : samples) {
      std::ranges::sort(times);
      table.back().push_back(times[rounds / 2]);
    }
  }
  print("Microseconds", table, 2);
}

[[noreturn]] void be_counted() {
  const Arena arena(counted_launches);
  for (const char *options : {FIRST_OPTIONS, SECOND_OPTIONS})
    kb::build_with(calls_module(), options);
  hold_up(kb_default_queue());
  // Uses up the heap's free blocks, which would make the first contests cheaper or dearer.
  for (int round = 0; round < 25; ++round)
    from_c(launch_raw, arena.contests[0])();
  for (const contest &c : arena.contests)
    for (const Contestant &contestant : contestants) {
      const Runner run = contestant.prepare(c);
      run();
      counted(run);
    }
  std::_Exit(0);
}

void compare_instructions() {
  const std::vector<double> counts = count_instructions("be-counted", 4 * std::size(contestants));
  Table table;
  for (auto first = counts.begin(); first != counts.end(); first += std::size(contestants))
    table.emplace_back(first, first + std::size(contestants));
  print("Instructions", table, 0);
}

} // namespace

int main(int argc, char **argv) try {
  std::vector<std::string> parts(argv + 1, argv + argc);
  if (parts.empty())
    parts = {"time", "instructions", "bounds", "threads", "memory"};
  std::printf("Device: %s\n", kb::default_device().name().c_str());
  for (const std::string &part : parts) {
    const auto count = [&] { return std::stoi(part.substr(part.find('=') + 1)); };
    if (part == "time")
      compare_times();
    else if (part == "instructions")
      compare_instructions();
    else if (part == "be-counted")
      be_counted();
    else if (part == "bounds")
      compare_bounds();
    else if (part == "be-counted-with-bounds")
      be_counted_with_bounds();
    else if (part == "threads")
      launch_from_threads();
    else if (part == "memory")
      watch_memory();
    else if (part.starts_with("sets="))
      watch_option_sets(count(), Builds::real);
    else if (part.starts_with("raw-sets="))
      watch_option_sets(count(), Builds::raw);
    else if (part.starts_with("reused-sets="))
      watch_option_sets(count(), Builds::reused);
    else
      throw std::runtime_error("there is no part named " + part);
    std::fflush(stdout);
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "bench_launch: %s\n", error.what());
  return 1;
}
