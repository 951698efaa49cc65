// The matmul sample on several places together, beside each of them alone.
//
//   bench_matmul [one SIZE BLOCK]    one host thread and a one-core PoCL device
//   bench_matmul all [SIZE [BLOCK]]  the host's cores and every device
#include "product.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <future>

namespace {

struct Setup {
  Setup(std::string label, std::optional<size_t> threads, const std::vector<kb::device> &devices)
      : name(std::move(label)), graph([&] {
          kb::graph_options options;
          options.host_threads = threads;
          options.devices.emplace(devices.begin(), devices.end());
          return options;
        }()) {}

  double median() {
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  std::string name;
  kb::graph graph;
  std::vector<double> seconds;
};

/// In turns, after a run to build and measure. Returns the GFLOP/s of each.
std::vector<double> race(Product &product, std::vector<Setup> &setups, int rounds) {
  std::vector<double> first, rates;
  for (Setup &setup : setups)
    first.push_back(product.run(setup.graph));
  const double fastest = std::ranges::min(first);
  for (int round = 0; round < rounds; ++round)
    for (Setup &setup : setups)
      // One more run is enough for a place that is far behind.
      if (round == 0 || setup.seconds[0] < 1 || setup.seconds[0] < 3 * fastest)
        setup.seconds.push_back(product.run(setup.graph));
  for (size_t i = 0; Setup & setup : setups) {
    rates.push_back(product.gflops(setup.median()));
    std::printf("%9.1f GFLOP/s, median of %zu (first run %.1f)  %s\n", rates.back(),
                setup.seconds.size(), product.gflops(first[i++]), setup.name.c_str());
  }
  for (const kb::graph_statistics &place : setups.back().graph.statistics())
    std::printf("%9zu tasks together on %s\n", static_cast<size_t>(place.tasks),
                place.name.c_str());
  return rates;
}

/// What the hardware allows: two cores may be threads of one, or share a cache.
double rate_side_by_side(kb::graph &first, kb::graph &second, size_t size, size_t block) {
  const auto median_rate = [=](kb::graph &graph) {
    Product product(size, block);
    std::vector<double> seconds;
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(1500);
    while (std::chrono::steady_clock::now() < end)
      seconds.push_back(product.run(graph));
    std::ranges::sort(seconds);
    return product.gflops(seconds[seconds.size() / 2]);
  };
  std::future<double> other = std::async(std::launch::async, median_rate, std::ref(second));
  const double own = median_rate(first);
  return own + other.get();
}

void one_core_each(size_t size, size_t block) {
  setenv("POCL_MAX_PTHREAD_COUNT", "1", 1);
  setenv("POCL_CPU_MAX_CU_COUNT", "1", 1);
  const kb::device device = kb::find_device("Portable Computing Language");
  if (device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) != 1)
    throw std::runtime_error(device.name() + " cannot be kept to one core");
  std::vector<Setup> setups;
  setups.emplace_back("one host thread", 1, std::vector<kb::device>());
  setups.emplace_back("one core of " + device.name(), 0, std::vector{device});
  setups.emplace_back("together", 1, std::vector{device});
  std::printf("%zu x %zu in blocks of %zu\n", size, size, block);
  Product product(size, block);
  const std::vector<double> rates = race(product, setups, 15);
  std::printf("together / the sum of both alone: %.2f\n", rates[2] / (rates[0] + rates[1]));
  const double side_by_side = rate_side_by_side(setups[0].graph, setups[1].graph, size, block);
  std::printf("together / two separate products at once, %.1f GFLOP/s: %.2f\n", side_by_side,
              rates[2] / side_by_side);
}

void everything(size_t size, size_t block) {
  std::vector<Setup> setups;
  setups.emplace_back("the host's cores", std::nullopt, std::vector<kb::device>());
  for (const kb::device &device : kb::devices())
    setups.emplace_back(device.name(), 0, std::vector{device});
  setups.emplace_back("together", std::nullopt, kb::devices());
  std::printf("%zu x %zu in blocks of %zu\n", size, size, block);
  Product product(size, block);
  const std::vector<double> rates = race(product, setups, 9);
  std::printf("together / the best alone: %.2f\n",
              rates.back() / *std::max_element(rates.begin(), rates.end() - 1));
}

} // namespace

int main(int argc, char **argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    if (argc == 1)
      one_core_each(1024, 128);
    else if (argv[1] == std::string("one") && argc == 4)
      one_core_each(std::stoul(argv[2]), std::stoul(argv[3]));
    else if (argv[1] == std::string("all") && argc <= 4)
      everything(argc > 2 ? std::stoul(argv[2]) : 8192, argc > 3 ? std::stoul(argv[3]) : 2048);
    else
      throw std::invalid_argument("usage: bench_matmul [one SIZE BLOCK | all [SIZE [BLOCK]]]");
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bench_matmul: %s\n", error.what());
    return 1;
  }
}
