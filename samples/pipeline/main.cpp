// Smooths signals with three kernels that are joined by channels, on an FPGA, from a binary alone.
#include "pipeline.kb.hpp"

#include <algorithm>
#include <iostream>
#include <random>

namespace {

std::vector<cl_int> smooth_on_device(const std::vector<cl_int> &signal) {
  const auto count = static_cast<cl_int>(signal.size());
  const kb::buffer<const cl_int> in(signal);
  const kb::buffer<cl_int> out(signal.size());
  kb::launch_together(kb::launch(),
                      {pipeline::load.bind(in, count), pipeline::store.bind(out, count)});
  return out.read();
}

std::vector<cl_int> smooth_on_host(const std::vector<cl_int> &signal) {
  std::vector<cl_int> smoothed;
  for (std::size_t i = 0; i < signal.size(); ++i) {
    const auto back = [&](std::size_t steps) { return signal[i - std::min(i, steps)]; };
    smoothed.push_back((back(0) + 2 * back(1) + back(2)) / 4);
  }
  return smoothed;
}

} // namespace

int main() try {
  std::cout << kb::get_form(pipeline::load.handle()).why << '\n';
  std::minstd_rand random(1);
  std::uniform_int_distribution<cl_int> noise(-30000, 30000);
  // The longer one does not fit in the channels, so it finishes only if the stages overlap.
  for (const std::size_t count : {100, 10000}) {
    std::vector<cl_int> signal(count);
    std::generate(signal.begin(), signal.end(), [&] { return noise(random); });
    if (smooth_on_device(signal) != smooth_on_host(signal))
      throw std::runtime_error("the device and the host disagree");
    std::cout << count << " samples match the host's\n";
  }
  return 0;
} catch (const std::exception &error) {
  std::cerr << "pipeline: " << error.what() << '\n';
  return 1;
}
