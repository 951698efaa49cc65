// Measures a device's memory bandwidth with five kernels on three large arrays.
#include "stream.kb.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <string>

namespace {

constexpr double first_a = 0.1, first_b = 0.2, first_c = 0.0, scalar = 0.4;

struct Settings {
  std::size_t elements = std::size_t{1} << 24;
  std::size_t runs = 20;
};

Settings read_settings(int argc, char **argv) {
  Settings settings;
  for (int i = 1; i < argc; i += 2) {
    const std::string option = argv[i];
    char *end = nullptr;
    const long long value = i + 1 < argc ? std::strtoll(argv[i + 1], &end, 10) : 0;
    if (value <= 0 || *end != '\0' || (option != "--elements" && option != "--runs"))
      throw std::invalid_argument("usage: stream [--elements COUNT] [--runs COUNT]");
    (option == "--runs" ? settings.runs : settings.elements) = static_cast<std::size_t>(value);
  }
  return settings;
}

struct Step {
  const char *name;
  int arrays; ///< How many it reads or writes.
  std::function<void()> run;
  double best_seconds = HUGE_VAL;
};

void expect(const char *name, const std::vector<double> &values, double wanted) {
  for (const double value : values)
    if (!(std::abs(value - wanted) <= 1e-8 * std::abs(wanted)))
      throw std::runtime_error(std::string(name) + " is " + std::to_string(value) + ", not " +
                               std::to_string(wanted));
}

void measure(const Settings &settings) {
  const std::size_t n = settings.elements;
  const kb::device device = kb::default_device();
  const bool is_gpu = device.kind() == "gpu";
  const std::size_t group = is_gpu ? 256 : 1;
  const std::size_t groups = 8 * std::size_t{device.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS)};
  std::printf("%s, 3 arrays of %zu doubles, best of %zu runs\n", device.name().c_str(), n,
              settings.runs);

  const auto a = kb::buffer<double>::filled(n, first_a);
  const auto b = kb::buffer<double>::filled(n, first_b);
  const auto c = kb::buffer<double>::filled(n, first_c);
  const kb::buffer<double> sums(groups);
  const auto all = kb::launch(n).blocking().no_event();
  double dot = 0;
  Step steps[] = {{"copy", 2, [&] { stream::copy(all, a, c); }},
                  {"mul", 2, [&] { stream::mul(all, scalar, b, c); }},
                  {"add", 3, [&] { stream::add(all, a, b, c); }},
                  {"triad", 3, [&] { stream::triad(all, scalar, a, b, c); }},
                  {"dot", 2, [&] {
                     stream::dot_product(kb::launch(groups * group).local(group).no_event(), n, a,
                                         b, sums, group);
                     const std::vector<double> shares = sums.read();
                     dot = std::accumulate(shares.begin(), shares.end(), 0.0);
                   }}};

  kb::build(stream::module());
  double host_a = first_a, host_b = first_b, host_c = first_c;
  for (std::size_t run = 0; run < settings.runs; ++run) {
    for (Step &step : steps) {
      const auto start = std::chrono::steady_clock::now();
      step.run();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      step.best_seconds = std::min(step.best_seconds, taken.count());
    }
    host_b = scalar * host_a;
    host_c = host_a + host_b;
    host_a = host_b + scalar * host_c;
  }

  expect("a", a.read(), host_a);
  expect("b", b.read(), host_b);
  expect("c", c.read(), host_c);
  expect("dot", {dot}, host_a * host_b * static_cast<double>(n));
  for (const Step &step : steps)
    std::printf("%-6s%10.1f GB/s\n", step.name,
                1e-9 * step.arrays * static_cast<double>(n * sizeof(double)) / step.best_seconds);
  std::puts("The results match the host's.");
}

} // namespace

int main(int argc, char **argv) {
  try {
    measure(read_settings(argc, argv));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "stream: %s\n", error.what());
    return 1;
  }
}
