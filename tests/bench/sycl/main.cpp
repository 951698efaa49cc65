// The cost of a SYCL submit, beside a C++ wrapper's launch.
//
//   bench_sycl [time|instructions]     the default is both
#include "bench/launch/counting.hpp"
#include "contestant.hpp"
#include "peers.kb.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace {

Contestant with_wrappers() {
  const kb::buffer<int> sum{std::vector(elements, 0)}, a{std::vector(elements, 1)},
      b{std::vector(elements, 1)};
  return {[how = kb::launch(1).local(1)] { peers::empty(how); },
          [=, how = kb::launch(elements)] { peers::add(how, sum, a, b); }, [] { kb::finish(); },
          [=] { return sum.read()[0]; }};
}

struct Row {
  const char *name;
  void (*step)(const Contestant &);
  int additions;
  bool waits = false;
};

constexpr Row rows[] = {
    {"empty kernel", [](const Contestant &who) { who.empty(); }, 0},
    {"three arrays", [](const Contestant &who) { who.add(); }, 1},
    {"three arrays, and wait", [](const Contestant &who) { who.add(), who.wait(); }, 1, true},
    {"three arrays, and read", [](const Contestant &who) { who.add(), who.read(); }, 1, true}};

using Contestants = std::array<Contestant, 3>;

Contestants contestants() { return {with_wrappers(), with_accessors(), with_pointers()}; }

double microseconds_of(const auto &work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

void make_steps(const Row &row, const Contestant &who, int steps) {
  for (int step = 0; step < steps; ++step)
    row.step(who);
  who.wait();
}

/// Adds the microseconds of each step if it waits, and else their mean until the last has finished.
void time(const Row &row, const Contestant &who, int steps, std::vector<double> &samples) {
  const int before = who.read();
  if (row.waits)
    for (int step = 0; step < steps; ++step)
      samples.push_back(microseconds_of([&] { row.step(who); }));
  else
    samples.push_back(microseconds_of([&] { make_steps(row, who, steps); }) / steps);
  if (who.read() - before != 2 * row.additions * steps)
    throw std::runtime_error("a result is wrong");
}

void print_table(const char *title, const std::vector<double> &figures, int decimals) {
  std::printf("\n%-26s%10s%18s%18s\n", title, "wrapper", "accessors", "pointers");
  const double *figure = figures.data();
  for (const Row &row : rows) {
    std::printf("%-26s%10.*f", row.name, decimals, figure[0]);
    for (const double own : {figure[1], figure[2]})
      std::printf("%11.*f %5.2fx", decimals, own, own / figure[0]);
    std::printf("\n");
    figure += 3;
  }
}

void print_times() {
  const Contestants all = contestants();
  std::vector<double> medians, bests;
  for (const Row &row : rows) {
    std::array<std::vector<double>, 3> samples;
    for (int round = 0; round < 41; ++round)
      for (size_t who = 0; who < all.size(); ++who)
        time(row, all[who], 300, samples[who]);
    for (auto &own : samples) {
      std::ranges::sort(own);
      medians.push_back(own[own.size() / 2]);
      bests.push_back(own.front());
    }
  }
  print_table("microseconds, median", medians, 2);
  print_table("microseconds, best", bests, 2);
}

/// Runs under Callgrind. The last wait counts too, as SYCL lets go of its events there.
void make_counted_steps() {
  const Contestants all = contestants();
  for (const Row &row : rows)
    for (const Contestant &who : all) {
      make_steps(row, who, 2);
      counted([&] { make_steps(row, who, counted_launches); });
    }
}

} // namespace

int main(int count, char **arguments) try {
  const std::string part = count > 1 ? arguments[1] : "";
  if (part == "counted") {
    make_counted_steps();
    return 0;
  }
  std::printf("%s\n", kb::default_device().name().c_str());
  if (part != "instructions")
    print_times();
  if (part != "time")
    print_table("instructions of the caller", count_instructions("counted", 3 * std::size(rows)),
                0);
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
